//go:build js

// errand-wasm is errand's agent as the extension runs it when the program is not installed.
package main

import (
	"context"
	"log"

	"errand/internal/browser/relay"
	"errand/internal/door/panel/alone"
)

func main() {
	host, err := relay.FromWorker()
	if err == nil {
		err = alone.Serve(context.Background(), host)
	}
	log.Fatal(err)
}
