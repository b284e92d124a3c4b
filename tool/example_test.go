package tool_test

import (
	"context"
	"errors"
	"fmt"

	"errand/tool"
)

// A struct gives a tool its schema and its validation. A registry with no gate runs only what is harmless.
func ExampleNew() {
	type greeting struct {
		Name  string `json:"name" jsonschema:"Whom to greet"`
		Times int    `json:"times,omitempty"`
	}
	greet := func(_ context.Context, args greeting) (tool.Result, error) {
		return tool.Result{Text: fmt.Sprint("Hello, ", args.Name, " ×", args.Times)}, nil
	}
	var registry tool.Registry
	registry.Add(tool.New(tool.Spec{Name: "greet"}, greet), tool.New(tool.Spec{Name: "post", Effect: tool.Send}, greet))

	result, _ := registry.Run(context.Background(), tool.Call{Name: "greet", Args: []byte(`{"name": "world", "times": "2"}`)})
	_, err := registry.Run(context.Background(), tool.Call{Name: "post", Args: []byte(`{"name": "world"}`)})
	fmt.Println(result.Text, errors.Is(err, tool.ErrNeedsHuman))
	// Output: Hello, world ×2 true
}
