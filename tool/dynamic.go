package tool

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// FromSchema declares a tool whose arguments are known only at run time. The schema is that of an
// object, and run gets one that fits it.
func FromSchema(spec Spec, schema *jsonschema.Schema, run func(context.Context, map[string]any) (Result, error)) (*Tool, error) {
	args := &arguments{schema: schema}
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		args.fields = append(args.fields, field{name: name})
	}
	return assemble(spec, args, run)
}

func assemble[A any](spec Spec, args *arguments, run func(context.Context, A) (Result, error)) (*Tool, error) {
	if spec.Effect == "" {
		spec.Effect = Interact
	}
	validator, err := args.schema.Resolve(nil)
	if err != nil {
		return nil, fmt.Errorf("tool %s: %w", spec.Name, err)
	}
	return &Tool{Spec: spec, args: args, validator: validator, run: func(ctx context.Context, raw json.RawMessage) (Result, error) {
		var decoded A
		if err := json.Unmarshal(raw, &decoded); err != nil {
			return Result{}, fmt.Errorf("%w for %s: %w", ErrArguments, spec.Name, err)
		}
		return run(ctx, decoded)
	}}, nil
}
