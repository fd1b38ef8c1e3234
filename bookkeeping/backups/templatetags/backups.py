from django import template

from bookkeeping.backups.models import BackupPlan

register = template.Library()


@register.simple_tag
def backup_plan() -> BackupPlan:
    return BackupPlan.current()
