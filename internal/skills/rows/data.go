package rows

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"errand/internal/data/extract"
	"errand/internal/data/outfile"
	"errand/internal/page/view"
	"errand/internal/skills/act"
	"errand/internal/skills/session"
	"errand/internal/skills/signin"
	"errand/tool"
)

// sampleRows is how many rows of a table a reply shows, unless all of them fit its budget.
const sampleRows = 5

// Skill walks through lists, and keeps the data sets that come of them.
type Skill struct {
	*session.Session
	act     *act.Skill
	signIn  *signin.Skill
	sets    map[string]*extract.Table
	lastSet string
	// partial holds the names of those that have only a part of their list.
	partial map[string]bool
}

// New returns the skill for a session.
func New(s *session.Session, actor *act.Skill, signIn *signin.Skill) *Skill {
	return &Skill{Session: s, act: actor, signIn: signIn, sets: map[string]*extract.Table{}, partial: map[string]bool{}}
}

// DataSetTools work on rows that have been collected.
func (s *Skill) DataSetTools() []*tool.Tool {
	hasData := func() bool { return len(s.sets) > 0 }
	return []*tool.Tool{
		session.Declare(s.Session, tool.Spec{
			Name: "browser_data", Family: "data", Effect: tool.Read, Usable: hasData,
			Description: "Filter, count, sum or save collected rows.\nIt works on the data set name, or the latest. sort takes -column to descend; unique takes * for all columns.",
		}, s.query),
		session.Declare(s.Session, tool.Spec{
			Name: "browser_compare", Family: "data", Effect: tool.Read, Usable: hasData,
			Description: "Compare collected rows with the person's file.\nA CSV, TSV or XLSX; it lists added, missing and changed rows by key.",
		}, s.compare),
	}
}

// Store keeps a data set under a name, and leaves another as the latest.
func (s *Skill) Store(name string, t *extract.Table) { s.sets[name] = t }

// Keep stores a data set, by default under the name "rows", and returns its name.
func (s *Skill) Keep(name string, t *extract.Table) string {
	s.lastSet = cmp.Or(name, "rows")
	s.sets[s.lastSet], s.partial[s.lastSet] = t, false
	return s.lastSet
}

// IsPartial is true for a data set, or the latest for an empty name, that has only a part of its list.
func (s *Skill) IsPartial(name string) bool { return s.partial[cmp.Or(name, s.lastSet)] }

// CheckWhole returns an error if the latest data set is only a part of its list, unless it is an earlier one.
func (s *Skill) CheckWhole(earlier *extract.Table) error {
	if latest := s.sets[s.lastSet]; latest != earlier && s.IsPartial("") {
		return fmt.Errorf("only a part of the list could be collected: %s", session.Count(len(latest.Rows), "row"))
	}
	return nil
}

// Data returns a data set, or the latest for an empty name.
func (s *Skill) Data(name string) (*extract.Table, error) {
	if t := s.sets[cmp.Or(name, s.lastSet)]; t != nil {
		return t, nil
	}
	if len(s.sets) == 0 {
		return nil, errors.New("nothing has been collected yet: use browser_extract first")
	}
	return nil, fmt.Errorf("there is no data set %q, only %s", name, strings.Join(slices.Sorted(maps.Keys(s.sets)), ", "))
}

// Present saves a table if a file is named, and shows as much of it as is worth reading.
func (s *Skill) Present(ctx context.Context, summary string, t *extract.Table, filename string) (session.Reply, error) {
	reply := session.Reply{Text: view.Clip(summary, s.Budget, "left out"), Table: t}
	if filename != "" {
		data, err := t.Encode(filename)
		if err != nil {
			return session.Reply{}, err
		}
		saved, err := s.SaveReply(ctx, filename, "", data)
		if err != nil {
			return session.Reply{}, err
		}
		reply.Text, reply.Files = reply.Text+"\n"+saved.Text, saved.Files
	}
	if len(t.Rows) == 0 {
		return reply, nil
	}
	room := max(view.MinBudget, s.Budget-view.Tokens(reply.Text))
	shown := &extract.Table{Columns: t.Columns, Rows: t.Rows[:min(len(t.Rows), s.Budget/4)]}
	if filename != "" || len(shown.Rows) < len(t.Rows) || view.Tokens(shown.Markdown()) > room {
		shown.Rows = t.Rows[:min(len(t.Rows), sampleRows)]
	}
	sample := shown.Markdown()
	if more := len(t.Rows) - len(shown.Rows); more > 0 {
		sample += fmt.Sprintf("\n… %d more rows: browser_data filters, sums and saves them", more)
	}
	reply.Details = []string{view.Clip(sample, room, "ask browser_data for fewer columns")}
	return reply, nil
}

type queryArgs struct {
	Name     string   `json:"name,omitempty" tool:"advanced"`
	Where    string   `json:"where,omitempty"`
	Unique   []string `json:"unique,omitempty" tool:"advanced"`
	GroupBy  []string `json:"groupBy,omitempty" tool:"advanced"`
	Sum      []string `json:"sum,omitempty"`
	Sort     []string `json:"sort,omitempty" tool:"advanced"`
	Columns  []string `json:"columns,omitempty" tool:"advanced"`
	Skip     int      `json:"skip,omitempty" tool:"advanced"`
	Limit    int      `json:"limit,omitempty" tool:"advanced"`
	SaveAs   string   `json:"saveAs,omitempty" jsonschema:"Keep the result as a data set" tool:"advanced"`
	Filename string   `json:"filename,omitempty"`
	spelling
}

type spelling struct {
	Decimal string `json:"decimal,omitempty" jsonschema:"The decimal mark, . or ," tool:"advanced"`
	Dates   string `json:"dates,omitempty" tool:"advanced,enum=dmy|mdy"`
}

func (s *Skill) query(ctx context.Context, args queryArgs) (session.Reply, error) {
	source, err := s.Data(args.Name)
	if err != nil {
		return session.Reply{}, err
	}
	if args.spelling != (spelling{}) {
		if source.Spelling, err = extract.ParseSpelling(args.Decimal, args.Dates); err != nil {
			return session.Reply{}, err
		}
	}
	t, err := source.Apply(extract.Query{Where: args.Where, Unique: args.Unique, GroupBy: args.GroupBy, Sum: args.Sum, Sort: args.Sort, Columns: args.Columns}, time.Now())
	if err != nil {
		return session.Reply{}, err
	}
	summary := fmt.Sprintf("%s, of a data set of %d.", session.Count(len(t.Rows), "row"), len(source.Rows))
	if t.Rows = t.Rows[min(len(t.Rows), max(0, args.Skip)):]; args.Limit > 0 {
		t.Rows = t.Rows[:min(len(t.Rows), args.Limit)]
	}
	isPartial := s.IsPartial(args.Name)
	if args.SaveAs != "" {
		summary += " Kept as " + s.Keep(args.SaveAs, t) + "."
		s.partial[args.SaveAs] = isPartial
	}
	if isPartial {
		summary += " The data set is only a part of its list, so a count or a sum of it is too low."
	}
	if isPartial && args.Filename != "" {
		args.Filename = outfile.Partial(args.Filename)
	}
	result, err := s.Present(ctx, summary, t, args.Filename)
	result.Unchanged = err == nil && s.Readout(result.String()).Unchanged
	return result, err
}

type compareArgs struct {
	File     string   `json:"file" tool:"alias=path"`
	Key      []string `json:"key,omitempty" jsonschema:"Default: the first shared column that tells rows apart"`
	Name     string   `json:"name,omitempty" tool:"advanced"`
	Sheet    string   `json:"sheet,omitempty" tool:"advanced"`
	Encoding string   `json:"encoding,omitempty" jsonschema:"Such as gbk" tool:"advanced"`
	spelling
	session.OutputArgs
}

func (s *Skill) compare(ctx context.Context, args compareArgs) (session.Reply, error) {
	found, err := s.Data(args.Name)
	if err != nil {
		return session.Reply{}, err
	}
	if s.IsPartial(args.Name) {
		return session.Reply{}, errors.New("the data set is only a part of its list, so the rest would seem to be missing: collect it again")
	}
	options := extract.LoadOptions{Encoding: args.Encoding, Sheet: args.Sheet}
	if options.Spelling, err = extract.ParseSpelling(args.Decimal, args.Dates); err != nil {
		return session.Reply{}, err
	}
	path, err := s.PermitReading(ctx, args.File)
	if err != nil {
		return session.Reply{}, err
	}
	if outfile.Same(path, args.Filename) || outfile.Same(path, filepath.Join(s.OutputDir, args.Filename)) {
		return session.Reply{}, errors.New("the differences would replace the person's own table: choose another filename")
	}
	difference, err := extract.CompareWithFile(found, path, args.Key, options)
	if err != nil {
		return session.Reply{}, err
	}
	s.Store("difference", difference.Table)
	return s.Present(ctx, difference.Summary()+"\nThe data set difference lists them.", difference.Table, args.Filename)
}
