"""Seeds a Roundup tracker or prints its data, through Roundup's own API: tracker.py seed|read TRACKER [USER PASSWORD]."""

import json
import sys

from roundup import date, instance, password

FAULTS = ["is broken", "is broken again", "makes a noise", "needs cleaning", "needs cleaning soon", "is missing"]
THINGS = ["Kiln", "Kiln door", "Lathe", "Band saw", "Drill press", "Laser cutter", "Sink", "Loom", "Heater", "Back door"]


def seed(db, owner, secret):
    for name in ["kim", "kimberly", "joakim", "li.na", "li.nan"]:
        db.user.create(username=name, address=name + "@example.com", roles="User")
    db.user.create(username=owner, roles="Admin", password=password.Password(secret, config=db.config))
    for name in ["safety", "safety-check", "parts", "电气"]:
        db.keyword.create(name=name)
    titles = ["空调漏水", "空调漏水严重", "投影仪没有声音"] + [f"{thing} {fault}" for thing in THINGS for fault in FAULTS]
    for i, title in enumerate(titles):
        note = db.msg.create(content=f"Reported in room R{300 + 3 * i}.", author="1", date=date.Date("2025-02-01"))
        number = db.issue.create(title=title, priority="bug", status="chatting", messages=[note])
        db.issue.set(number, nosy=[])
    db.commit()


def read(db):
    def text(kind, field, value):
        linked = getattr(kind.getprops()[field], "classname", None)
        if not linked:
            return "" if value is None else str(value)
        labels = [label(db.getclass(linked), item) for item in (value if isinstance(value, list) else [value]) if item]
        return "\n".join(labels) if linked == "msg" else ", ".join(sorted(labels))

    def label(kind, item):
        if kind.classname == "msg":
            return kind.get(item, "content").strip().replace("\r\n", "\n")
        if kind.classname == "file":
            return kind.get(item, "name") + ": " + kind.get(item, "content").strip()
        return kind.get(item, kind.labelprop())

    records = []
    for name in ["issue", "user", "keyword", "status", "priority", "query"]:
        kind = db.getclass(name)
        for item in kind.list():
            fields = {field: text(kind, field, kind.get(item, field)) for field in kind.getprops(protected=False)}
            if name == "issue":  # Roundup itself makes followers of the assignee and of whoever writes
                own = {fields["assignedto"], sys.argv[3]}
                fields["nosy"] = ", ".join(user for user in fields["nosy"].split(", ") if user not in own)
            records.append({"key": name + "/" + label(kind, item), "fields": fields})
    json.dump(records, sys.stdout)


database = instance.open(sys.argv[2]).open("admin")
if sys.argv[1] == "seed":
    seed(database, *sys.argv[3:])
else:
    read(database)
database.close()
