package timing_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"errand/internal/plan/choice"
	"errand/internal/plan/timing"
	"errand/model"
)

// answering is a model with one answer. With none it must not be asked.
type answering string

func (a answering) Chat(context.Context, model.Request) (model.Reply, error) {
	if a == "" {
		return model.Reply{}, errors.New("the model was asked")
	}
	return model.Reply{Message: model.Message{Content: string(a)}}, nil
}

func split(t *testing.T, request, answer string) (*timing.Schedule, error) {
	return timing.Split(t.Context(), &choice.Adviser{Model: answering(answer), Known: map[string]choice.Answer{}}, request)
}

func TestTheTimeIsSplitOffAndRead(t *testing.T) {
	const now, unclear = "", "unclear"
	for _, c := range []struct{ request, answer, want string }{
		{"Every day at 8, archive the newsletters", "", "every day at 08:00 | archive the newsletters"},
		{"Every day at 8, cancel the booking at 9", "", "every day at 08:00 | cancel the booking at 9"},
		{"Archive the mail every weekday at 5:30 pm.", "every weekday", "every Monday, Tuesday, Wednesday, Thursday, Friday at 17:30 | Archive the mail"},
		{"On Mondays and Fridays at noon, export the orders", "", "every Monday, Friday at 12:00 | export the orders"},
		{"Check the price every 2 hours and tell me", "every 2 hours", "every 2 hours | Check the price and tell me"},
		{"Export the weekly report daily", "daily", "every day at 08:00 | Export the weekly report"},
		{"Every other day, export it", "", "every 2 days | export it"},
		{"On the 1st of every month at 9, pay the rent", "", "on day 1 of every month at 09:00 | pay the rent"},
		{"Close the poll in half an hour", "in half an hour", "once, in 30 minutes | Close the poll"},
		{"请每天晚上八点半把通知归档", "每天晚上八点半", "every day at 20:30 | 把通知归档"},
		{"每周一上午9点，导出订单", "", "every Monday at 09:00 | 导出订单"},
		{"每隔十五分钟查一下库存", "每隔十五分钟", "every 15 minutes | 查一下库存"},
		{"明早7点发布公告", "明早7点", "once, at 07:00 | 发布公告"},

		{"Cancel the booking at 8", "", now},
		{"Move the meeting to tomorrow at 8", "", now},
		{"Open the daily report", "", now},
		{"Save example.com/daily as weekly.csv", "", now},
		{"今天有几封邮件？", "", now},
		{`Add a note "every day at 8"`, "", now},
		{"把明天8点的会议取消", "", now},
		{"Archive the mail from every day this week", "now", now},

		{"Archive the mail from every day this week", "every day", unclear},
		{"Archive the mail every day", "at dawn", unclear},
		{"Every day at 8, except Sundays, archive the mail", "", unclear},
		{"Archive the mail every day at 8 UTC", "every day at 8", unclear},
		{"Every day at 8 and 17, archive the mail", "Every day at 8", unclear},
		{"Every day at 25, archive the mail", "", unclear},
		{"Every 2 hours at 8, archive the mail", "", unclear},
		{"Every day, archive the mail at 9", "", unclear},
		{"Twice a day, archive the mail", "", unclear},
		{"Archive the mail now, and every day at 8", "every day at 8", unclear},
		{"每周一到周五9点打卡", "每周一到周五9点", unclear},
		{"每周一、三、五9点打卡", "每周一", unclear},
	} {
		got := now
		schedule, err := split(t, c.request, c.answer)
		switch {
		case errors.Is(err, timing.ErrUnclear):
			got = unclear
		case schedule != nil:
			got = schedule.Times.String() + " | " + schedule.Task
		}
		if got != c.want {
			t.Errorf("%s: got %q (%v), want %q", c.request, got, err, c.want)
		}
	}
}

func TestASingleTimeIsTheNextThatFits(t *testing.T) {
	thursday := time.Date(2030, 1, 31, 12, 0, 0, 0, time.UTC)
	for said, want := range map[string]string{
		"At 8": "02-01 08:00", "At 8pm": "01-31 20:00", "Tomorrow at 13:00": "02-01 13:00", "Tonight": "01-31 21:00",
		"On Thursday at 9": "02-07 09:00", "Today at 9": "01-31 09:00",
	} {
		schedule, err := split(t, said+", publish the post", said)
		if err != nil || schedule == nil {
			t.Fatal(said, err)
		}
		if got := schedule.Times.Moment(thursday).Format("01-02 15:04"); got != want {
			t.Errorf("%s: got %s, want %s", said, got, want)
		}
	}
}
