from django.db import models

from bookkeeping.shops.models import Shop, User


class Consent(models.Model):
    """An owner's choice of what may be sent, and to whom. Never rewritten: a shop's newest row is in force."""

    shop = models.ForeignKey(Shop, models.PROTECT, related_name="consents")
    given_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    given_at = models.DateTimeField(auto_now_add=True)
    recipient = models.CharField(max_length=300)
    text = models.BooleanField()
    image = models.BooleanField()
    assistant = models.BooleanField(default=False)
    notice = models.TextField()  # as it was shown

    class Meta:
        constraints = [
            models.CheckConstraint(condition=models.Q(text=True) | models.Q(image=False), name="no_image_without_text")
        ]

    def __str__(self) -> str:
        return f"#{self.pk}"


class Usage(models.Model):
    """The tokens that a shop used in one calendar month in Korea."""

    shop = models.ForeignKey(Shop, models.PROTECT, related_name="token_usage")
    month = models.DateField()
    tokens = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "month"], name="one_usage_a_month")]

    def __str__(self) -> str:
        return f"{self.month:%Y-%m}: {self.tokens}"
