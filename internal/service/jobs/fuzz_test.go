package jobs

import (
	"testing"
	"time"

	"errand/internal/rig/draw"
)

func FuzzATimetableOnlyGoesForward(f *testing.F) {
	draw.Check(f, 200, func(t *testing.T, s *draw.Source) {
		when := When{Zone: draw.Pick(s, "UTC", "Europe/Berlin", "Australia/Lord_Howe", "America/Santiago")}
		switch words := []string{"7", "-7", "*/", "0", "30", "@every ", "9999d", "2562047h", "sun"}; s.Int(3) {
		case 0:
			when.Cron = s.Mangle(draw.Pick(s, "30 2 * * *", "*/20 * * * 5-7", "0 0 29 2 *", "@daily"), words...)
		case 1:
			when.Every = s.Mangle(draw.Pick(s, "90s", "7d12h"), words...)
		default:
			when.At = s.Mangle(draw.Pick(s, "02:30", "2030-03-31 02:30"), words...)
		}
		now := time.Date(2030, 1, 1, s.Int(365*24), 0, 0, 0, time.UTC)
		due, err := when.first(now)
		timetable, _ := when.timetable()
		for i := 0; i < 3 && err == nil && !due.IsZero(); i++ {
			if !due.After(now) {
				t.Fatalf("after %v, %+v is due at %v", now, when, due)
			}
			now, due = due, timetable.next(due, due)
		}
	})
}
