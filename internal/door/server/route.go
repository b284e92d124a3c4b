package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"errand/internal/browser"
	"errand/internal/service/jobs"
	"errand/internal/store"
	"errand/internal/workflow/library"
)

const (
	// maxBody is the largest request in bytes, but for a batch's.
	maxBody      = 1 << 20
	maxBatchBody = 16 << 20
	defaultLimit = 50
	maxLimit     = 1000

	anyFile = "application/octet-stream"
)

// route is one operation. The same values serve it and describe it.
type route struct {
	pattern, summary string
	// in and out are the types of its JSON. media is that of a reply which is not JSON.
	in, out reflect.Type
	media   string
	// takesFile is true if the request's body is a file's bytes.
	takesFile bool
	query     []string
	serve     func(http.ResponseWriter, *http.Request) error
}

// holdsRows marks a request that may be as large as maxBatchBody.
type holdsRows interface{ holdsRows() }

// nothing is an empty body of a request or a reply.
type nothing struct{}

// call is a route that takes JSON and gives JSON.
func call[In, Out any](pattern, summary string, do func(*http.Request, In) (Out, error), query ...string) route {
	return route{pattern: pattern, summary: summary, in: reflect.TypeFor[In](), out: reflect.TypeFor[Out](), query: query, serve: func(w http.ResponseWriter, r *http.Request) error {
		var in In
		limit := int64(maxBody)
		if _, large := any(in).(holdsRows); large {
			limit = maxBatchBody
		}
		decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, limit))
		decoder.DisallowUnknownFields()
		err := decoder.Decode(&in)
		if r.ContentLength > limit || errors.As(err, new(*http.MaxBytesError)) {
			return refusal{http.StatusRequestEntityTooLarge, fmt.Errorf("the request is larger than %d MB", limit>>20)}
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return badRequest(fmt.Errorf("cannot read the request's JSON: %w", err))
		}
		out, err := do(r, in)
		if err == nil {
			reply(w, http.StatusOK, out)
		}
		return err
	}}
}

// get is call for a request with no body.
func get[Out any](pattern, summary string, do func(*http.Request) (Out, error), query ...string) route {
	return call(pattern, summary, func(r *http.Request, _ nothing) (Out, error) { return do(r) }, query...)
}

// paged reads the parameters limit and before for a handler that gives a page of a list.
func paged[Out any](do func(*http.Request, store.Page) (Out, error)) func(*http.Request) (Out, error) {
	return func(r *http.Request) (out Out, err error) {
		page := store.Page{Limit: defaultLimit}
		for name, into := range map[string]*int64{"limit": &page.Limit, "before": &page.Before} {
			if text := r.FormValue(name); text != "" {
				if *into, err = strconv.ParseInt(text, 10, 64); err != nil || *into < 1 || page.Limit > maxLimit {
					return out, badRequest(fmt.Errorf("%s cannot be %q: limit is from 1 to %d, and before is a number from the list", name, text, maxLimit))
				}
			}
		}
		return do(r, page)
	}
}

// act is call with the id in the path, and an empty reply.
func act[In any](pattern, summary string, do func(*http.Request, int64, In) error) route {
	return call(pattern, summary, func(r *http.Request, in In) (nothing, error) { return nothing{}, do(r, idOf(r), in) })
}

// download is a route that gives a file. No browser shows it as a page.
func download(pattern, summary string, do func(*http.Request) (name string, data []byte, err error), query ...string) route {
	return route{pattern: pattern, summary: summary, media: anyFile, query: query, serve: func(w http.ResponseWriter, r *http.Request) error {
		name, data, err := do(r)
		if err == nil {
			w.Header().Set("Content-Type", anyFile)
			w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
			_, _ = w.Write(data) // the client has gone
		}
		return err
	}}
}

// idOf is the number in the path. Anything else gives zero, which is never an id.
func idOf(r *http.Request) int64 {
	id, _ := strconv.ParseInt(r.PathValue("id"), 10, 64)
	return id
}

// refusal is an error with its status.
type refusal struct {
	status int
	error
}

func (r refusal) Unwrap() error { return r.error }

func badRequest(err error) error { return withStatus(http.StatusBadRequest, err) }

// conflict is for a request that the current state does not allow.
func conflict(err error) error { return withStatus(http.StatusConflict, err) }

func withStatus(status int, err error) error {
	if err == nil || isMissing(err) || errors.Is(err, store.ErrUnwritable) {
		return err
	}
	return refusal{status, err}
}

func isMissing(err error) bool {
	return errors.Is(err, store.ErrNotFound) || errors.Is(err, library.ErrNotFound) || errors.Is(err, fs.ErrNotExist) || errors.Is(err, browser.ErrNoPage)
}

// failure is the body of every error.
type failure struct {
	Error string `json:"error"`
	// Warning is there if the request would go ahead once it is confirmed.
	Warning *warning `json:"warning,omitempty"`
}

func fail(w http.ResponseWriter, err error) {
	if warned, ok := errors.AsType[warning](err); ok {
		reply(w, http.StatusConflict, failure{err.Error(), &warned})
		return
	}
	status := http.StatusInternalServerError
	switch refused, ok := errors.AsType[refusal](err); {
	case ok:
		status = refused.status
	case errors.As(err, new(jobs.BadInput)):
		status = http.StatusBadRequest
	case isMissing(err):
		status = http.StatusNotFound
	}
	reply(w, status, failure{Error: err.Error()})
}

func reply(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // the client has gone
}

type object = map[string]any

var pathParameter = regexp.MustCompile(`\{(\w+)\}`)

// OpenAPI describes the routes.
func OpenAPI() (map[string]any, error) {
	paths, schemas := map[string]object{}, object{}
	var failed error
	content := func(t reflect.Type) object {
		name := strings.ToUpper(t.Name()[:1]) + t.Name()[1:]
		schema, err := jsonschema.ForType(t, nil)
		if schemas[name] = schema; err != nil {
			failed = err
		}
		return object{"application/json": object{"schema": object{"$ref": "#/components/schemas/" + name}}}
	}
	for _, r := range new(Server).routes() {
		method, path, _ := strings.Cut(r.pattern, " ")
		parameters, success := []object{}, object{r.media: object{}}
		for _, found := range pathParameter.FindAllStringSubmatch(path, -1) {
			parameters = append(parameters, object{"name": found[1], "in": "path", "required": true, "schema": typeOf(found[1])})
		}
		for _, name := range r.query {
			parameters = append(parameters, object{"name": name, "in": "query", "schema": typeOf(name)})
		}
		if r.out != nil {
			success = content(r.out)
		}
		operation := object{"summary": r.summary, "parameters": parameters, "responses": object{
			"200":     object{"description": "Done", "content": success},
			"default": object{"description": "Refused or failed", "content": content(reflect.TypeFor[failure]())},
		}}
		if r.in != nil && r.in != reflect.TypeFor[nothing]() {
			operation["requestBody"] = object{"content": content(r.in)}
		}
		if r.takesFile {
			operation["requestBody"] = object{"content": object{anyFile: object{}}}
		}
		if paths[path] == nil {
			paths[path] = object{}
		}
		paths[path][strings.ToLower(method)] = operation
	}
	return object{
		"openapi": "3.1.0", "info": object{"title": "errand", "version": "1"}, "paths": paths, "security": []object{{"token": []string{}}},
		"components": object{"schemas": schemas, "securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}}},
	}, failed
}

func typeOf(parameter string) object {
	if slices.Contains([]string{"id", "limit", "before", "step", "row"}, parameter) {
		return object{"type": "integer", "minimum": 1}
	}
	return object{"type": "string"}
}
