"""Seeds the site. It runs in Django's shell."""

import os

from django.contrib.auth.models import User
from home.models import EventPage, HomePage, Room

User.objects.create_superuser(os.environ["ACCOUNT"], password=os.environ["PASSWORD"])
names = ["Main hall", "Main hall stage", "Small hall", "Kitchen", "Old Kitchen", "Loft", "活动室", "活动室二"]
rooms = [Room.objects.create(name=name, seats=10 + i) for i, name in enumerate(names)]
titles = ["书法班", "书法班 进阶"]
for club in ["Chess", "Film", "Quiz", "Yoga", "Choir", "Repair", "Bridge", "Dance", "Poetry", "Craft"]:
    for kind in ["night", "club"]:
        titles += [f"{club} {kind}", f"{club} {kind} final", f"Junior {club} {kind}"]
home = HomePage.objects.get()
for i, title in enumerate(titles):
    page = home.add_child(instance=EventPage(title=title, slug=f"event-{i}", day="2027-01-15", room=rooms[i % len(rooms)]))
    page.save_revision().publish()
