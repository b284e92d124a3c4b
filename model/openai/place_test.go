package openai

import (
	"context"
	"errors"
	"net/netip"
	"net/url"
	"strings"
	"testing"
)

func TestWhichServersAreThePersonsOwn(t *testing.T) {
	for _, c := range []struct {
		address, leadsTo string
		want             bool
	}{
		{"http://localhost:8080/v1", "127.0.0.1 ::1", true},
		{"http://0.0.0.0:8080/v1", "0.0.0.0", true},
		{"http://study:1234/v1", "192.168.1.7 fe80::1", true},
		{"http://host.docker.internal:8080/v1", "::ffff:172.17.0.1", true},
		{"https://desk.tail.example/v1", "100.101.102.103 fd7a:115c:a1e0::1", true},
		{"http://desk.local:8080/v1", "", true},
		{"https://api.example/v1", "", false},
		{"https://api.example/v1", "203.0.113.5", false},
		{"https://api.example/v1", "198.18.0.4 fc00::4", false}, // a proxy's made-up addresses
		{"http://gateway.example:3000/v1", "203.0.113.5", false},
		{"https://firm.example/openai/deployments/big", "10.0.0.5", false},
	} {
		resolve := func(context.Context, string, string) (addresses []netip.Addr, err error) {
			for address := range strings.FieldsSeq(c.leadsTo) {
				addresses = append(addresses, netip.MustParseAddr(address))
			}
			if addresses == nil {
				err = errors.New("no such host")
			}
			return addresses, err
		}
		server, _ := url.Parse(c.address)
		if got := isSelfRun(server, resolve); got != c.want {
			t.Errorf("%s at %q: got %t", c.address, c.leadsTo, got)
		}
	}
}
