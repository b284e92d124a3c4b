"""Prints the site's data as JSON. It runs in Django's shell."""

import json

from django.contrib.auth.models import Group, User
from home.models import Room
from wagtail.contrib.redirects.models import Redirect
from wagtail.models import Page

records = []


def add(key, **fields):
    records.append({"key": key, "fields": {name: str(value or "") for name, value in fields.items()}})


for page in Page.objects.specific():
    if page.live:
        add("page/" + page.title, **{name: getattr(page, name, "") for name in ["day", "room", "details", "locked"]})
    if page.has_unpublished_changes or not page.live:
        add("draft/" + page.draft_title)
for room in Room.objects.all():
    add("room/" + room.name, seats=room.seats)
for user in User.objects.all():
    groups = ", ".join(sorted(group.name for group in user.groups.all()))
    add("user/" + user.username, name=user.get_full_name(), email=user.email, groups=groups, admin=user.is_superuser)
for group in Group.objects.all():
    add("group/" + group.name)
for redirect in Redirect.objects.filter(automatically_created=False):
    add("redirect/" + redirect.old_path, to=redirect.link)
print(json.dumps(records))
