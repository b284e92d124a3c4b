"""The models of a village hall's site. They take the place of those in Wagtail's project template."""

from django.db import models
from wagtail.fields import RichTextField
from wagtail.models import Page
from wagtail.snippets.models import register_snippet


class HomePage(Page):
    subpage_types = ["home.EventPage"]


@register_snippet
class Room(models.Model):
    name = models.CharField(max_length=80)
    seats = models.IntegerField(default=0)
    panels = ["name", "seats"]

    def __str__(self):
        return self.name


class EventPage(Page):
    day = models.DateField()
    room = models.ForeignKey(Room, null=True, blank=True, on_delete=models.SET_NULL)
    details = RichTextField(blank=True)
    content_panels = Page.content_panels + ["day", "room", "details"]
    subpage_types = []
