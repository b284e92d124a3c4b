package act

import (
	"context"
	"fmt"
	"strconv"

	"errand/internal/page/view"
	"errand/internal/skills/session"
)

type formField struct {
	session.TargetArgs
	Name  string `json:"name,omitempty"`
	Type  string `json:"type,omitempty" tool:"enum=textbox|checkbox|radio|combobox|slider"`
	Value string `json:"value" jsonschema:"Text, an option's label, or true or false"`
}

type fillArgs struct {
	Fields []formField `json:"fields"`
}

func (s *Skill) fillForm(ctx context.Context, args fillArgs) (session.Reply, error) {
	for i, field := range args.Fields {
		e, err := s.Locate(ctx, field.Target)
		if err == nil {
			err = s.fill(ctx, e, field)
		}
		if err != nil {
			return session.Reply{}, fmt.Errorf("filled %d of %d fields, then: %w", i, len(args.Fields), err)
		}
	}
	return s.Report(ctx, fmt.Sprintf("Filled %d fields.", len(args.Fields)))
}

// fill goes by what the element is, which the page knows better than the call does.
func (s *Skill) fill(ctx context.Context, e *view.Element, field formField) error {
	switch {
	case e.IsEditable(), e.IsDial():
		return s.Type(ctx, e, field.Value, false)
	case e.IsSelect(), field.Type == "combobox", e.Role == "combobox":
		return s.Choose(ctx, e, []string{field.Value})
	case !e.IsCheckable():
		return fmt.Errorf("%s is not a field", e)
	}
	wanted, err := strconv.ParseBool(field.Value)
	if err != nil {
		return fmt.Errorf("%s takes true or false, not %q", e, field.Value)
	}
	if wanted == e.Checked() {
		return nil
	}
	if err := s.Click(ctx, e); err != nil {
		return err
	}
	if now, err := s.Page().Resolve(e.Ref()); err == nil && now.Checked() != wanted {
		return fmt.Errorf("%s did not change when clicked", e)
	}
	return nil
}

type setArgs struct {
	session.TargetArgs
	Value string `json:"value"`
}

func (s *Skill) set(ctx context.Context, args setArgs) (session.Reply, error) {
	e, err := s.Locate(ctx, args.Target)
	if err == nil {
		err = s.fill(ctx, e, formField{Value: args.Value})
	}
	if err != nil {
		return session.Reply{}, err
	}
	return s.Report(ctx, "Set "+e.String()+".")
}
