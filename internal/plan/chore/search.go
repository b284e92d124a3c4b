package chore

import (
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/data/terms"
	"errand/internal/plan/ground"
	"errand/internal/plan/sitemap"
)

// The bounds of one search: the words that are looked for, and the pages that are opened.
const (
	maxWords  = 6
	maxOpened = 16
)

// searched returns the pages that the site's search finds for any word of some phrases, or nil.
func (d *doer) searched(ctx context.Context, phrases []string) (*source, error) {
	v, err := d.scout(ctx)
	if err != nil || !d.isApplication {
		return nil, err
	}
	routes, isWhole, err := d.results(ctx, v, soughtWords(phrases))
	if err != nil || len(routes) == 0 {
		return nil, err
	}
	s := &source{}
	s.Name, s.OfPages = "the site's pages", true
	s.Columns = []string{ground.TitleColumn, ground.LabelsColumn, ground.TextColumn}
	if !isWhole {
		s.partial = errors.New("the site's search finds too many pages to read them all")
	}
	for _, route := range routes {
		page, err := d.document(ctx, v, route)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil:
			s.partial = err
		default:
			s.pages = append(s.pages, page)
			s.Rows = append(s.Rows, []string{page.Title, strings.Join(page.Labels, "\n"), page.Text})
		}
	}
	return s, nil
}

// soughtWords has each word as it is written, and without its ending, since a search may want whole words or take parts.
func soughtWords(phrases []string) (sought [][]string) {
	var seen terms.Set
	for _, word := range strings.FieldsFunc(strings.Join(phrases, " "), func(r rune) bool { return strings.ContainsRune(" ,'’\"“”()（）", r) }) {
		stems := terms.Of(word)
		if len(stems.Without(seen)) == 0 || len(word) < 3 {
			continue
		}
		seen = append(seen, stems...)
		spellings := []string{word}
		if stem := stems[0]; len(stems) == 1 && stem != sense.Fold(word) && strings.HasPrefix(sense.Fold(word), stem) {
			spellings = append(spellings, stem)
		}
		sought = append(sought, spellings)
	}
	return sought[:min(len(sought), maxWords)]
}

// results lists first those that the most words find. They are whole if all that some word finds are among them.
func (d *doer) results(ctx context.Context, v *sitemap.Visitor, sought [][]string) (routes []sitemap.Route, isWhole bool, err error) {
	worth := map[string]float64{}
	var byWord [][]string
	for _, spellings := range sought {
		var keys []string
		for _, spelling := range spellings {
			found, err := v.Results(ctx, d.start.Address, spelling)
			if err != nil {
				return nil, false, err
			}
			for _, route := range found {
				if _, known := worth[keyOf(route)]; !known {
					routes, worth[keyOf(route)] = append(routes, route), 0
				}
				if !slices.Contains(keys, keyOf(route)) {
					keys = append(keys, keyOf(route))
				}
			}
		}
		for _, key := range keys {
			worth[key] += 1 + 1/float64(len(keys))
		}
		byWord = append(byWord, keys)
	}
	slices.SortStableFunc(routes, func(a, b sitemap.Route) int { return int(1000 * (worth[keyOf(b)] - worth[keyOf(a)])) })
	left := routes[min(len(routes), maxOpened):]
	isWhole = slices.ContainsFunc(byWord, func(keys []string) bool {
		return len(keys) > 0 && !slices.ContainsFunc(left, func(route sitemap.Route) bool { return slices.Contains(keys, keyOf(route)) })
	})
	return routes[:len(routes)-len(left)], isWhole, nil
}

// keyOf is the same for a page whatever word has found it, though its link may repeat that word.
func keyOf(route sitemap.Route) string {
	hop := route.Clicks[len(route.Clicks)-1]
	address, err := url.Parse(hop.Link)
	if err != nil {
		return hop.Name + " " + hop.Link
	}
	query := address.Query()
	maps.DeleteFunc(query, func(_ string, values []string) bool { return strings.EqualFold(values[0], route.Search) })
	address.RawQuery = query.Encode()
	return hop.Name + " " + address.String()
}

func (d *doer) document(ctx context.Context, v *sitemap.Visitor, route sitemap.Route) (sitemap.Document, error) {
	if page, known := d.site.pages[keyOf(route)]; known {
		return page, nil
	}
	page, err := v.Read(ctx, route)
	if err != nil {
		return page, err
	}
	if d.site.pages == nil {
		d.site.pages = map[string]sitemap.Document{}
	}
	d.site.pages[keyOf(route)] = page
	return page, nil
}
