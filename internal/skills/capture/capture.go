// Package capture has the tool that opens many addresses and saves each.
package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"errand/internal/browser"
	"errand/internal/data/extract"
	"errand/internal/guard/site"
	"errand/internal/page/view"
	"errand/internal/skills/pictures"
	"errand/internal/skills/rows"
	"errand/internal/skills/session"
	"errand/internal/workflow"
	"errand/tool"
)

// maxCaptures bounds the addresses of one call.
const maxCaptures = 1000

// Skill saves many pages in one call.
type Skill struct {
	*session.Session
	rows *rows.Skill
}

// New returns the skill for a session.
func New(s *session.Session, lists *rows.Skill) *Skill {
	return &Skill{Session: s, rows: lists}
}

// Tools has browser_capture.
func (s *Skill) Tools() []*tool.Tool {
	return []*tool.Tool{
		session.Declare(s.Session, tool.Spec{
			Name: "browser_capture", Family: "chores", Effect: tool.Read,
			Description: "Open many addresses and save each. Give urls, or from, a data set with a link column. filename takes {{n}}, {{title}}, {{host}} " +
				"and the set's {{columns}}, and ends in .png, .jpg, .pdf or .md.",
		}, s.capture),
	}
}

type captureArgs struct {
	URLs     []string `json:"urls,omitempty"`
	From     string   `json:"from,omitempty"`
	Filename string   `json:"filename,omitempty" jsonschema:"Default: {{n}}-{{title}}.png"`
	Names    []string `json:"names,omitempty" jsonschema:"A file's name for each address, in place of filename"`
	FullPage bool     `json:"fullPage,omitempty"`
}

var captureFormats = []string{".png", ".jpg", ".jpeg", ".webp", ".pdf", ".md"}

// addresses returns a table with a link column, and its place.
func (s *Skill) addresses(args captureArgs) (*extract.Table, int, error) {
	t := &extract.Table{Columns: []string{rows.LinkColumn}}
	for _, address := range args.URLs {
		t.Rows = append(t.Rows, []string{tool.CompleteURL(address)})
	}
	if len(args.URLs) == 0 {
		var err error
		if t, err = s.rows.Data(args.From); err != nil {
			return nil, 0, fmt.Errorf("give urls or from: %w", err)
		}
	}
	link := slices.IndexFunc(t.Columns, func(name string) bool {
		return strings.HasSuffix(name, rows.LinkColumn) || strings.EqualFold(name, "url")
	})
	switch {
	case link < 0:
		return nil, 0, errors.New("the data set has no link column: collect it with links")
	case len(t.Rows) > maxCaptures:
		return nil, 0, fmt.Errorf("one call takes at most %d addresses", maxCaptures)
	case len(args.Names) > 0 && len(args.Names) != len(t.Rows):
		return nil, 0, fmt.Errorf("there are %d names for %d addresses", len(args.Names), len(t.Rows))
	}
	for _, name := range append([]string{args.Filename}, args.Names...) {
		if !slices.Contains(captureFormats, strings.ToLower(filepath.Ext(name))) {
			return nil, 0, fmt.Errorf("%s must end in one of %s", name, strings.Join(captureFormats, ", "))
		}
	}
	return t, link, nil
}

func (s *Skill) capture(ctx context.Context, args captureArgs) (session.Reply, error) {
	args.Filename = cmp.Or(args.Filename, "{{n}}-{{title}}.png")
	source, link, err := s.addresses(args)
	if err != nil {
		return session.Reply{}, err
	}
	outcomes, files := &extract.Table{Columns: []string{rows.LinkColumn, "file", "problem"}}, []string{}
	var troubles []string
	stopped := s.InSpareTab(ctx, func(tab *browser.Tab) error {
		for n, row := range source.Rows {
			s.Progress(ctx, "page %d of %d", n+1, len(source.Rows))
			number := fmt.Sprintf("%0*d", len(fmt.Sprint(len(source.Rows))), n+1)
			name := fileName{args.Filename, slices.Concat(source.Columns, []string{"n"}), slices.Concat(row, []string{number})}
			if len(args.Names) > 0 {
				name.template = args.Names[n]
			}
			if len(args.URLs) > 0 && site.Of(row[link]) != "" {
				if err := s.PermitAddress(ctx, row[link]); session.IsRefusal(err) {
					return err
				}
			}
			path, problem, err := s.captureOne(ctx, tab, row[link], name, args.FullPage, files)
			if session.EndsAll(ctx, err) {
				return err
			}
			if err != nil {
				problem = err.Error()
			} else {
				files = append(files, path)
			}
			if outcomes.Rows = append(outcomes.Rows, []string{row[link], path, problem}); problem != "" {
				troubles = append(troubles, row[link])
			}
		}
		return nil
	})
	s.rows.Store("captures", outcomes)
	summary := fmt.Sprintf("Saved %d of %s; %d had a problem. The data set captures lists them.", len(files), session.Count(len(source.Rows), "page"), len(troubles))
	result, err := s.rows.Present(ctx, summary, outcomes, "")
	if result.Files = files; stopped != nil {
		err = fmt.Errorf("%w. %s", stopped, summary)
	}
	return result, err
}

var notInFileName = regexp.MustCompile(`[^\p{L}\p{N}_-]+`)

// fileName is the template for a page's file, with the page's row of the data set.
type fileName struct {
	template       string
	columns, cells []string
}

// fill never lets a page's title choose a folder. A column of the data set outranks the page's own title.
func (f fileName) fill(title, address string) (string, error) {
	host := strings.SplitN(address+"//", "/", 4)[2]
	if i := slices.IndexFunc(f.columns, func(column string) bool { return strings.EqualFold(column, "title") }); i >= 0 {
		title = cmp.Or(f.cells[i], title)
	}
	scope := workflow.RowScope(append([]string{"title", "host"}, f.columns...), append([]string{title, host}, f.cells...))
	return scope.Fill(f.template, func(_ string, value any) string {
		words := []rune(strings.Trim(notInFileName.ReplaceAllString(workflow.Text(value), "-"), "-"))
		return cmp.Or(string(words[:min(len(words), 60)]), "page")
	})
}

// captureOne never gives two pages one file.
func (s *Skill) captureOne(ctx context.Context, tab *browser.Tab, address string, wanted fileName, fullPage bool, taken []string) (path, problem string, err error) {
	if !strings.HasPrefix(address, "http") {
		return "", "", errors.New("it is not a web address")
	}
	var page *view.Page
	if err = tab.Navigate(ctx, address); err == nil {
		page, err = tab.Look(ctx, s.Mask())
	}
	if err != nil {
		return "", "", err
	}
	name, err := wanted.fill(page.Title, address)
	if err != nil {
		return "", "", err
	}
	extension := filepath.Ext(name)
	for n, stem := 2, strings.TrimSuffix(name, extension); slices.ContainsFunc(taken, func(path string) bool {
		return strings.EqualFold(path, name) || strings.EqualFold(path, filepath.Join(s.OutputDir, name))
	}); n++ {
		name = fmt.Sprint(stem, "-", n, extension)
	}
	var data []byte
	switch extension = strings.ToLower(extension); extension {
	case ".pdf":
		data, err = tab.PDF(ctx)
	case ".md":
		var text string
		text, err = session.Markdown(page, nil, true)
		data = []byte(text + "\n")
	default:
		var shot browser.Shot
		shot, err = tab.Screenshot(ctx, browser.ShotOptions{FullPage: fullPage, Format: pictures.Formats[extension]})
		data = shot.Data
	}
	var problems []string
	if err == nil {
		problems, err = pictures.Problems(ctx, tab, page)
	}
	if err == nil {
		path, err = s.Save(ctx, name, "", data)
	}
	return path, strings.Join(problems, "; "), err
}
