"""Mends keys that point at no row, so that one lost row does not make a whole backup unrestorable.

A key that may be empty is emptied. A lost account gets a stand-in that cannot sign in, since the entries that someone
made are still true, and a lost upload gets one for its receipts' sake. Any other row goes with its parent, and that is
repeated until nothing dangles. For example, when an entry is lost, its parts and revisions are left out, and a
statement row that named it no longer does.
"""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.db import connection
from django.db.models import Exists, Model, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _


class Repair(NamedTuple):
    action: Literal["emptied", "stand_in", "left_out"]
    table: str
    pk: int | str
    lost: str

    def __str__(self) -> str:
        wordings = {
            "emptied": _("%(table)s %(pk)s named %(lost)s, which is not in the backup. It names nothing now."),
            "stand_in": _("%(table)s %(pk)s named %(lost)s, which is not in the backup. It names a stand-in now."),
            "left_out": _("%(table)s %(pk)s belongs to %(lost)s, which is not in the backup. It was left out."),
        }
        return wordings[self.action] % self._asdict()


def mend(models: Iterable[type[Model]]) -> list[Repair]:
    """Call it before the commit, which is when the database checks keys."""
    keys = [key for model in models for key in model._meta.fields if key.is_relation]
    repairs: list[Repair] = []
    while more := [repair for key in keys for repair in _mend_key(key)]:
        repairs += more
    return repairs


def _mend_key(key: Any) -> list[Repair]:
    parent = key.related_model
    dangling = list(_dangling(key).values_list("pk", key.attname))
    if not dangling:
        return []
    action: Literal["emptied", "stand_in", "left_out"]
    if parent._meta.label == settings.AUTH_USER_MODEL:
        action = "stand_in"
        parent._base_manager.bulk_create(_stand_in(parent, pk) for pk in {lost for _pk, lost in dangling})
    elif (key.model._meta.label, key.name) == ("receipts.Receipt", "upload"):
        action = "stand_in"
        uploads = {receipt.upload_id: _upload_of(parent, receipt) for receipt in _dangling(key)}
        parent._base_manager.bulk_create(uploads.values())
    elif key.null:
        action = "emptied"
        _dangling(key).update(**{key.attname: None})
    else:
        action = "left_out"
        _delete_only(key.model, [pk for pk, _lost in dangling])
    return [
        Repair(action, key.model._meta.model_name, pk, f"{parent._meta.model_name} {lost}") for pk, lost in dangling
    ]


def _dangling(key: Any) -> QuerySet[Any]:
    parents = key.related_model._base_manager.filter(pk=OuterRef(key.attname))
    rows: QuerySet[Any] = key.model._base_manager.filter(~Exists(parents), **{f"{key.attname}__isnull": False})
    return rows


def _stand_in(user_model: Any, pk: int) -> Any:
    email = f"lost-account-{pk}@jangbu.invalid"
    return user_model(pk=pk, email=email, is_active=False, password=make_password(None), created_at=timezone.now())


def _upload_of(upload_model: Any, receipt: Any) -> Any:
    return upload_model(
        pk=receipt.upload_id, shop_id=receipt.shop_id, user_id=receipt.uploaded_by_id, created_at=receipt.created_at
    )


def _delete_only(model: Any, pks: list[Any]) -> None:
    """Django's delete() would follow or protect the children. The next round names each of them."""
    table = connection.ops.quote_name(model._meta.db_table)
    column = connection.ops.quote_name(model._meta.pk.column)
    with connection.cursor() as cursor:
        cursor.executemany(f"DELETE FROM {table} WHERE {column} = %s", [[pk] for pk in pks])
