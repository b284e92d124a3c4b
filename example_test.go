package errand_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"

	"errand"
	"errand/model"
	"errand/tool"
)

func Example() {
	ctx := context.Background()
	client, err := errand.Open(ctx, errand.Options{Profile: "default"})
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()
	report, err := client.Run(ctx, "What does the Pro plan cost?", "example.com")
	fmt.Println(report.Answer, err)
}

// reader stands in for a model: it passes on the price that a page shows, and ends.
type reader struct{}

func (reader) Load(context.Context) (model.Info, error) {
	return model.Info{Context: 4096, NativeCalls: true}, nil
}

func (reader) Chat(_ context.Context, request model.Request, _ func(model.Delta)) (reply model.Reply, err error) {
	last := request.Messages[len(request.Messages)-1]
	args := fmt.Sprintf(`{"text": %q}`, regexp.MustCompile(`\d+ euros`).FindString(last.Content))
	if reply.Calls = []model.Call{{Name: "notify", Args: args}}; last.Role == model.Tool {
		reply.Calls[0].Name = "done"
	}
	return reply, nil
}

// This embeds errand with a backend and a tool of the program's own.
func ExampleClient_AddTool() {
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "The Pro plan costs 12 euros.") }))
	defer shop.Close()
	home, _ := os.MkdirTemp("", "errand-example-")
	defer os.RemoveAll(home)

	ctx := context.Background()
	client, err := errand.Open(ctx, errand.Options{Home: home, Headless: true, Backend: reader{}, Allow: []tool.Effect{tool.Send}})
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()
	type notice struct {
		Text string `json:"text"`
	}
	client.AddTool(tool.New(tool.Spec{Name: "notify", Description: "Tell the team.", Effect: tool.Send}, func(_ context.Context, n notice) (tool.Result, error) {
		fmt.Println("notified:", n.Text)
		return tool.Result{Text: "Told them: " + n.Text}, nil
	}))
	report, err := client.Run(ctx, "Tell the team what the Pro plan costs.", shop.URL)
	fmt.Println(report.Status, report.Answer, err)
	// Output:
	// notified: 12 euros
	// done 12 euros <nil>
}
