from django.db import models


class SignInCode(models.Model):
    """Signs one phone in as the member who made it. See ``codes``."""

    # Not a foreign key, so that a credential stays out of the shop's export. It is void once that membership is gone.
    member_id = models.BigIntegerField()
    code_hash = models.CharField(max_length=64, unique=True)
    password_mark = models.CharField(max_length=128)  # what a session keeps to notice a change of password
    expires_at = models.DateTimeField()
    is_used = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"#{self.pk}"
