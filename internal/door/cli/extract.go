package cli

import (
	"context"
	"encoding/json"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"errand/internal/data/extract"
	"errand/internal/data/outfile"
	"errand/internal/engine"
	"errand/tool"
)

// comparison holds the flags that say how to read a person's table.
type comparison struct {
	key            []string
	options        extract.LoadOptions
	decimal, dates string
}

func (c *comparison) add(set *pflag.FlagSet) {
	set.StringSliceVar(&c.key, "key", nil, "`columns` that tell the rows apart (default the first shared one that does)")
	c.addReading(set)
}

func (c *comparison) addReading(set *pflag.FlagSet) {
	set.StringVar(&c.options.Encoding, "encoding", "", "`name` of your file's encoding, such as gbk (default UTF-8)")
	set.StringVar(&c.options.Sheet, "sheet", "", "`name` of your workbook's sheet")
	set.StringVar(&c.decimal, "decimal", "", "decimal `mark` of your file, . or ,")
	set.StringVar(&c.dates, "dates", "", "`order` of dates such as 01/02/2030: dmy or mdy")
}

// check refuses what would otherwise fail only after all the pages have been read.
func (c *comparison) check(output string) (err error) {
	if c.options.Spelling, err = extract.ParseSpelling(c.decimal, c.dates); err == nil && output != "" {
		err = extract.CheckFormat(output)
	}
	if err != nil {
		return usageError{err}
	}
	return nil
}

func (a *app) extractCommand() *cobra.Command {
	var f flags
	var c comparison
	var output, own, pictures string
	var fields []string
	var args struct {
		Target      string            `json:"target,omitempty"`
		Where       string            `json:"where,omitempty"`
		Fields      map[string]string `json:"fields,omitempty"`
		Detail      bool              `json:"detail,omitempty"`
		Links       string            `json:"links,omitempty"`
		MaxPages    int               `json:"maxPages,omitempty"`
		Screenshots bool              `json:"screenshots,omitempty"`
		List        string            `json:"list,omitempty"`
		AsShown     bool              `json:"asShown,omitempty"`
	}
	cmd := newCommand("extract URL", "Collect a page's table or list, across all its pages, with no model")
	cmd.RunE = command(func(ctx context.Context, words []string) error {
		if err := c.check(output); err != nil {
			return err
		}
		if own != "" {
			if _, err := extract.ReadFile(own); err != nil {
				return usageError{err}
			}
		}
		if args.Screenshots = pictures != ""; args.Screenshots {
			f.options.OutputDir = pictures
		}
		args.Fields = map[string]string{}
		for _, field := range fields {
			name, label, _ := strings.Cut(field, "=")
			if args.Fields[name] = label; label == "" {
				args.Fields[name] = name
			}
		}
		return a.withSession(ctx, &f, "extract", func(session *engine.Session) error {
			encoded, _ := json.Marshal(args)
			found, stopped := session.Collect(ctx, words[0], tool.Call{Name: "browser_extract", Args: encoded}, a.say)
			if stopped == nil && own != "" {
				stopped = a.compare(found, own, c, output)
			} else if stopped == nil {
				stopped = a.writeTable(found, output)
			}
			if stopped != nil && found != nil && len(found.Rows) > 0 {
				a.savePartial(found, output, own != "")
			}
			return stopped
		})
	})
	set := cmd.Flags()
	set.StringVarP(&output, "output", "o", "", "`file` to write: .csv, .tsv, .json, .jsonl, .xlsx or .md (default CSV on standard output)")
	set.StringVar(&args.Target, "target", "", "CSS `selector` of the table or list (default the main one)")
	set.StringVar(&args.List, "list", "", "`name` or number of the list, if the page has several")
	set.BoolVar(&args.AsShown, "as-shown", false, "write what the screen shows, and not the exact values in the page's data")
	set.StringVar(&args.Where, "where", "", "`rule` for the rows to keep, such as 'price > 10'")
	set.StringArrayVar(&fields, "field", nil, "column to write, as `name` or name=label; may be repeated")
	set.BoolVar(&args.Detail, "detail", false, "look for the fields on each row's own page too")
	set.StringVar(&args.Links, "links", "", "add each cell's link: `how` is written, or final to follow redirects")
	set.IntVar(&args.MaxPages, "max-pages", 0, "most pages to read (default all)")
	set.StringVar(&pictures, "screenshots", "", "save pictures of the list's pages in this `folder`")
	set.StringVar(&own, "compare", "", "write how the rows differ from this CSV, TSV or XLSX `file` of yours")
	c.add(set)
	f.addBrowser(set)
	f.addServer(set)
	return cmd
}

func (a *app) compareCommand() *cobra.Command {
	var c comparison
	var output string
	cmd := newCommand("compare COLLECTED YOURS", "List the rows that are added, missing or changed between two tables")
	cmd.RunE = command(func(_ context.Context, paths []string) error {
		if err := c.check(output); err != nil {
			return err
		}
		found, err := extract.Load(paths[0], extract.LoadOptions{Expect: c.key})
		if err != nil {
			return err
		}
		return a.compare(found, paths[1], c, output)
	})
	cmd.Flags().StringVarP(&output, "output", "o", "", "`file` to write the differences to (default CSV on standard output)")
	c.add(cmd.Flags())
	return cmd
}

func (a *app) compare(found *extract.Table, own string, c comparison, output string) error {
	if outfile.Same(own, output) {
		return usagef("the differences would replace your own table: choose another --output")
	}
	difference, err := extract.CompareWithFile(found, own, c.key, c.options)
	if err != nil {
		return err
	}
	a.say(difference.Summary())
	return a.writeTable(difference.Table, output)
}

func (a *app) writeTable(t *extract.Table, output string) error {
	if output == "" {
		data, err := t.Encode(".csv")
		a.print("%s", strings.TrimPrefix(string(data), "\ufeff"))
		return err
	}
	data, err := t.Encode(output)
	if err == nil {
		err = outfile.Write(output, data)
	}
	if err == nil {
		a.say("Saved " + output)
	}
	return err
}

// savePartial saves the rows of a failed run, under a name that cannot be mistaken for the whole output or
// replace it: beside the output if it can, and else in errand's own folder.
func (a *app) savePartial(t *extract.Table, output string, compared bool) {
	places := []string{filepath.Join(a.home, "output", "rows-"+time.Now().Format("20060102-150405")+".csv")}
	if output != "" && !compared {
		places = append([]string{outfile.Partial(output)}, places...)
	}
	for _, path := range places {
		if data, err := t.Encode(path); err == nil && outfile.Write(path, data) == nil {
			a.sayf("The %d rows collected are kept in %s", len(t.Rows), path)
			return
		}
	}
}
