"""What the owner says on a preview, before a file is imported."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Answers:
    """Stored with a job, so a new field needs a default."""

    adds_to_other_sales: bool = False
    replaces_other_sales: bool = False
    accepts_mismatch: bool = False

    @property
    def explains_other_sales(self) -> bool:
        return self.adds_to_other_sales or self.replaces_other_sales
