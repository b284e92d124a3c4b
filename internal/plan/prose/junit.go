package prose

import (
	"encoding/xml"
	"slices"
)

// Result is how a case ended. Failure is empty if it passed.
type Result struct {
	Case
	Seconds             float64
	Failure, Screenshot string
	Skipped             bool
}

type counts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type suite struct {
	Name string `xml:"name,attr"`
	counts
	Cases []testCase `xml:"testcase"`
}

type testCase struct {
	Name    string    `xml:"name,attr"`
	Class   string    `xml:"classname,attr"`
	Time    float64   `xml:"time,attr"`
	Failure *failure  `xml:"failure"`
	Skipped *struct{} `xml:"skipped"`
	Output  string    `xml:"system-out,omitempty"`
}

type failure struct {
	Message string `xml:"message,attr"`
}

// JUnit writes a suite for each file, and counts the cases that passed.
func JUnit(results []Result) (document []byte, passed int) {
	var all struct {
		XMLName xml.Name `xml:"testsuites"`
		counts
		Suites []suite `xml:"testsuite"`
	}
	for _, r := range results {
		i := slices.IndexFunc(all.Suites, func(s suite) bool { return s.Name == r.File })
		if i < 0 {
			i, all.Suites = len(all.Suites), append(all.Suites, suite{Name: r.File})
		}
		c, s := testCase{Name: r.Name, Class: r.File, Time: r.Seconds}, &all.Suites[i]
		if r.Skipped {
			c.Skipped, s.Skipped, all.Skipped = &struct{}{}, s.Skipped+1, all.Skipped+1
		} else if r.Failure != "" {
			c.Failure, s.Failures, all.Failures = &failure{r.Failure}, s.Failures+1, all.Failures+1
		}
		if r.Screenshot != "" {
			c.Output = "[[ATTACHMENT|" + r.Screenshot + "]]" // as Jenkins and GitLab read it
		}
		s.Cases, s.Tests, all.Tests = append(s.Cases, c), s.Tests+1, all.Tests+1
	}
	document, _ = xml.MarshalIndent(all, "", "  ") // these types cannot fail
	return slices.Concat([]byte(xml.Header), document, []byte("\n")), all.Tests - all.Failures - all.Skipped
}
