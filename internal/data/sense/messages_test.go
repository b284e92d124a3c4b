package sense_test

import (
	"testing"

	"errand/internal/data/sense"
)

func TestWordsThatAreDeniedAreNotAffirmed(t *testing.T) {
	for line, want := range map[[2]string]bool{
		{"Reserved", "Reserved"}:                      true,
		{"Not paid, but reserved", "Reserved"}:        true,
		{"Not reserved", "Not reserved"}:              true,
		{"Not reserved. Seat 4 reserved", "Reserved"}: true,
		{"Not reserved", "Reserved"}:                  false,
		{"It couldn’t be reserved", "Reserved"}:       false,
		{"It has not yet been reserved", "Reserved"}:  false,
		{"Reserved: no", "Reserved"}:                  false,
		{"Unreserved", "Reserved"}:                    false,
		{"Nicht reserviert", "reserviert"}:            false,
		{"座位已预订", "预订"}:                               true,
		{"座位未预订", "预订"}:                               false,
		{"预订失败", "预订"}:                                false,
	} {
		if got := sense.Affirms([]string{"Not", line[0]}, line[1]); got != want {
			t.Errorf("%q affirms %q: got %t", line[0], line[1], got)
		}
	}
}

func TestARefusalIsNoEmptyList(t *testing.T) {
	for message, want := range map[string]bool{
		"Ann could not be saved": true, "Nothing was sent": true, "Name is required": true, "保存失败": true,
		"No drafts": false, "You do not have any drafts": false, "Imported with 0 errors": false, `Closed "Cannot print"`: false, "": false,
	} {
		if got := sense.Refuses(message); got != want {
			t.Errorf("%q: got %t", message, got)
		}
	}
}
