package rows

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"

	"errand/internal/data/extract"
	"errand/internal/data/outfile"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/tool"
)

// ExtractTools has browser_extract.
func (s *Skill) ExtractTools() []*tool.Tool {
	return []*tool.Tool{session.Declare(s.Session, tool.Spec{
		Name: "browser_extract", Effect: tool.Read, Usable: s.HasLongList,
		Description: "Collect all pages of a table or list.\nThe main one, or the target's, into a data set and a file (.csv .tsv .json .jsonl .xlsx .md).",
	}, s.extract)}
}

type extractArgs struct {
	Target      string            `json:"target,omitempty" tool:"advanced,alias=ref|selector"`
	Where       string            `json:"where,omitempty" jsonschema:"As for browser_each"`
	Filename    string            `json:"filename,omitempty"`
	Name        string            `json:"name,omitempty" tool:"advanced"`
	Fields      map[string]string `json:"fields,omitempty" jsonschema:"Columns wanted: name to label or description" tool:"advanced"`
	Detail      bool              `json:"detail,omitempty" jsonschema:"Look for fields on each row's linked page too" tool:"advanced"`
	Links       string            `json:"links,omitempty" jsonschema:"Add cells' links; final follows redirects" tool:"advanced,enum=written|final"`
	MaxPages    int               `json:"maxPages,omitempty" tool:"advanced"`
	Screenshots bool              `json:"screenshots,omitempty" tool:"advanced"`
	List        string            `json:"list,omitempty" jsonschema:"Name or number, if the page has several" tool:"advanced"`
	AsShown     bool              `json:"asShown,omitempty" jsonschema:"Take no exact values from the page's data" tool:"advanced"`
}

func (s *Skill) extract(ctx context.Context, args extractArgs) (session.Reply, error) {
	if args.Filename != "" {
		if err := extract.CheckFormat(args.Filename); err != nil {
			return session.Reply{}, err
		}
	}
	if args.Detail && len(args.Fields) == 0 {
		return session.Reply{}, errors.New("detail needs the fields to look for")
	}
	// A saved workflow goes on taking the list that it took when it was made.
	which := Which{Target: args.Target, List: args.List, NoGuess: session.DriverOf(ctx) == session.Client}
	w, err := s.startWalk(ctx, which, args.MaxPages)
	if err == nil {
		err = w.leaveRememberedPage(ctx)
	}
	if err != nil {
		return session.Reply{}, err
	}
	source := nameOf(w.List()) + " (" + view.Inline(s.URL(), 200) + ")"
	listName := w.List().Name()
	restore, err := w.drawAllColumns(ctx)
	defer restore()
	if err != nil {
		return session.Reply{}, err
	}
	rows, seen, stopped := w.collect(ctx, args)
	if rows == nil {
		return session.Reply{}, stopped
	}
	if stopped != nil && !session.EndsAll(ctx, stopped) && !errors.Is(stopped, errSignedOut) && w.URL() != w.start {
		_ = w.Rewind(ctx) // the first failure is the one to tell
	}
	var pictures []string
	if remark := w.remark; stopped == nil && args.Screenshots {
		if pictures, stopped = w.photograph(ctx); len(pictures) > 0 {
			w.remark = fmt.Sprintf("Saved %s, from %s on. %s", session.Count(len(pictures), "picture"), pictures[0], remark)
		}
	}
	if stopped == nil {
		stopped = s.enrich(ctx, rows, args)
	}
	w.home.Context().News() // of pages that have been left
	s.LoseTrack()
	name := s.Keep(args.Name, rows.Table)
	s.partial[name] = stopped != nil
	if stopped != nil && args.Filename != "" {
		args.Filename = outfile.Partial(args.Filename)
	}
	summary := w.account(rows, seen, source, name, stopped == nil)
	result, err := s.Present(context.WithoutCancel(ctx), summary, rows.Table, args.Filename)
	result.Files, result.ListName, result.Shown = append(result.Files, pictures...), listName, rows.shown
	if err != nil {
		return result, fmt.Errorf("%w. %s browser_data can save it", errors.Join(stopped, err), summary)
	}
	if stopped != nil {
		return result, fmt.Errorf("%w. %s", stopped, result.Text)
	}
	return result, nil
}

// leaveRememberedPage goes to the first page of a list that has opened on a later one, though its address does not ask for that.
func (w *Walk) leaveRememberedPage(ctx context.Context) error {
	if w.List() == nil {
		return w.whyGone()
	}
	if w.StartsFirst || w.MaxPages > 0 || w.wayBack() == nil || namesPage(w.URL(), w.around().Standing()) {
		return nil
	}
	if err := w.turnBack(ctx); err != nil {
		return err
	}
	if w.List() == nil {
		return w.whyGone()
	}
	w.StartsFirst, w.start = true, w.URL()
	return w.toStart(ctx, w.List())
}

// namesPage is true for an address that may give the place in a list at which it stands.
func namesPage(address string, standing view.Standing) bool {
	parsed, err := url.Parse(address)
	if err != nil || standing.Page+standing.From == 0 {
		return true
	}
	numbers := digits.FindAllString(parsed.Path+" "+parsed.RawQuery+" "+parsed.Fragment, -1)
	return slices.ContainsFunc([]int{standing.Page, standing.Page - 1, standing.From, standing.From - 1}, func(place int) bool {
		return place > 0 && slices.Contains(numbers, strconv.Itoa(place))
	})
}
