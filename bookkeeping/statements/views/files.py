"""One statement file: upload, password, year, columns, preview, import and undo."""

from collections import Counter
from collections.abc import Iterable
from typing import IO, Any

from django.contrib import messages
from django.core.files.base import ContentFile
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from bookkeeping.common import lost_files
from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger.models import Channel
from bookkeeping.receipts import intake
from bookkeeping.shops.access import ShopRequest, shop_view
from bookkeeping.statements import importing, parsing, wording
from bookkeeping.statements.answers import Answers
from bookkeeping.statements.forms import MappingForm, YearForm
from bookkeeping.statements.models import Job, Source, Statement
from bookkeeping.statements.outlines import Outline
from extraction.statements import Problem, Sheet
from extraction.statements.file_kinds import is_receipt_file
from extraction.statements.limits import HEADER_WITHIN, MAX_FILE_BYTES
from extraction.statements.reading import Check, likely_header

_SHOWN_PROBLEMS = 200
_Status = Statement.Status


@shop_view("edit_books")
@require_POST
def upload(request: ShopRequest) -> HttpResponse:
    """One file leads to its page, and several to the list of files. One that is refused does not stop the others."""
    files: list[Any] = request.FILES.getlist("file")
    if text := request.POST.get("text", "").strip():
        name = _("Card messages %(day)s.txt") % {"day": timezone.localdate().isoformat()}
        files.append(ContentFile(text.encode(), name))
    if not files:
        raise RefusedError(_("Choose a statement file."))
    if len(files) > intake.MAX_FILES:
        raise RefusedError(intake.too_many_files())
    if len(files) == 1:
        return redirect(_take(request, files[0].name or "", files[0]))
    for file in files:
        try:
            _take(request, file.name or "", file, prefix=f"{file.name}: ")
        except RefusedError as refusal:
            messages.error(request, f"{file.name}: {refusal}")
    return redirect(reverse("statements", args=[request.shop.pk]) + "?tab=files")


def _take(request: ShopRequest, name: str, file: IO[bytes], prefix: str = "") -> str:
    """Returns the address of what became of the file."""
    data = file.read(MAX_FILE_BYTES + 1)
    file.seek(0)
    if is_receipt_file(data):
        incoming = intake.inspect(name, file)
        upload = intake.start_upload(request.shop, user=request.user)
        receipt = intake.receive(upload, incoming, user=request.user).receipt
        messages.info(request, prefix + _("This is a receipt and not a list, so it went to Receipts."))
        return receipt.get_absolute_url()
    was_lost = importing.put_back(request.shop, data)
    statement = importing.receive(request.shop, name, file, user=request.user, opens_large=False)
    if was_lost:
        messages.success(request, f"{prefix}{lost_files.PUT_BACK}")
    elif statement.status == _Status.IMPORTED:
        messages.info(request, prefix + _("This file was imported before. Nothing has changed."))
    return statement.get_absolute_url()


@shop_view("read_books")
def statement_page(request: ShopRequest, statement_id: int) -> HttpResponse:
    statement = _statement(request, statement_id)
    job = Job.objects.filter(statement=statement).first()
    if job or statement.status in (_Status.IMPORTING, _Status.UNDOING):
        return _progress(request, statement, job)
    if "HX-Request" in request.headers:  # the page was showing the progress
        return HttpResponseClientRefresh()
    if statement.status != _Status.PREVIEW:
        return _result(request, statement)
    if statement.file_loss():
        return render(request, "statements/lost.html", {"statement": statement})
    outline = importing.outline_of(statement)
    if outline is None:
        return _progress(request, statement, None)
    if outline.obstacle:
        context = {"statement": statement, "obstacle": outline.obstacle, "form": YearForm()}
        return render(request, "statements/obstacle.html", context | {"message": wording.obstacle(outline.obstacle)})
    if not outline.source and "edit_books" in request.rights:
        return redirect("statement_columns", request.shop.pk, statement.pk)
    return _preview(request, statement, outline)


def _progress(request: ShopRequest, statement: Statement, job: Job | None) -> HttpResponse:
    return render(request, "statements/progress.html", {"statement": statement, "job": job})


def _preview(request: ShopRequest, statement: Statement, outline: Outline) -> HttpResponse:
    kind = outline.layout_name or (outline.source and Source(outline.source).label)
    # Last year's list, read as this year's, still has rows that look right: those from January until today.
    likelier_year = statement.year - 1 if statement.year and outline.has_future_rows else None
    context = {
        "statement": statement,
        "outline": outline,
        "kind": f"{kind} · {Channel(outline.channel).label}" if outline.channel else kind,
        "rows": outline.shown_rows,
        "likelier_year": likelier_year,
        "year_form": YearForm(initial={"year": likelier_year or statement.year}),
    }
    return render(request, "statements/preview.html", context | _findings(outline.problems, outline.checks))


def _result(request: ShopRequest, statement: Statement) -> HttpResponse:
    purchases = statement.rows.filter(channel="").values_list("state").annotate(Count("pk"))
    sales = statement.rows.exclude(channel="").values_list("state").annotate(Count("pk"))
    context = {
        "statement": statement,
        "states": Counter(dict(purchases)),
        "sales_states": Counter(dict(sales)),
        "next_file": request.shop.statements.filter(status=_Status.PREVIEW).order_by("pk").first(),
    }
    findings = _findings([Problem(*each) for each in statement.problems], [Check(*each) for each in statement.checks])
    return render(request, "statements/imported.html", context | findings)


def _findings(problems: list[Problem], checks: Iterable[Check]) -> dict[str, Any]:
    mismatches = [wording.mismatch(check) for check in checks if not check.agrees]
    has_unread_table = any(problem.code in wording.UNREAD_TABLES for problem in problems)
    shown = sorted(problems, key=lambda problem: problem.code not in wording.UNREAD_TABLES)[:_SHOWN_PROBLEMS]
    return {
        "problems": [(each.number, wording.problem(each.code), each.value) for each in shown],
        "problem_count": len(problems),
        "mismatches": mismatches,
        "has_unread_table": has_unread_table,
        "has_checks": bool(checks),
    }


@shop_view("edit_books")
def columns(request: ShopRequest, statement_id: int) -> HttpResponse:
    statement = _statement(request, statement_id)
    is_waiting = statement.status == _Status.PREVIEW and not statement.file_loss()
    outline = importing.outline_of(statement) if is_waiting else None
    if outline is None or not outline.top_lines or not outline.can_be_mapped:
        return redirect(statement)
    top = outline.top_lines
    lines = {str(number): line for number, line in enumerate(top[:HEADER_WITHIN], 1) if any(line)}
    number = int(asked) if (asked := request.GET.get("header", "")) in lines else likely_header(Sheet("", top)) + 1
    header = top[number - 1]
    earlier = parsing.mappings(statement).get(parsing.signature(header))
    form = MappingForm(request.POST or None, header, earlier, top[number:])
    if form.is_valid():
        importing.set_mapping(statement, form.mapping())
        return redirect(statement)
    sample = [line for line in top[number:] if any(line)][:5]
    context = {"statement": statement, "form": form, "lines": lines, "number": str(number), "sample": sample}
    return render(request, "statements/columns.html", context)


@sensitive_post_parameters("password")
@shop_view("edit_books")
@require_POST
def password(request: ShopRequest, statement_id: int) -> HttpResponse:
    statement = _statement(request, statement_id)
    importing.unlock(statement, request.POST.get("password", ""))
    return redirect(statement)


@shop_view("edit_books")
@require_POST
def year(request: ShopRequest, statement_id: int) -> HttpResponse:
    statement = _statement(request, statement_id)
    form = YearForm(request.POST)
    if not form.is_valid():
        raise RefusedError(wording.obstacle("needs_year"))
    importing.set_year(statement, form.cleaned_data["year"])
    return redirect(statement)


@shop_view("edit_books")
@require_POST
def accept(request: ShopRequest, statement_id: int) -> HttpResponse:
    other_sales = request.POST.get("other_sales")
    answers = Answers(
        adds_to_other_sales=other_sales == "adds" or "adds" in request.POST,
        replaces_other_sales=other_sales == "replaces",
        accepts_mismatch="accepts_mismatch" in request.POST,
    )
    return redirect(importing.start(_statement(request, statement_id), answers, user=request.user))


@shop_view("edit_books")
@require_POST
def discard(request: ShopRequest, statement_id: int) -> HttpResponse:
    importing.discard(_statement(request, statement_id))
    return redirect("statements", request.shop.pk)


@shop_view("edit_books")
@require_POST
def undo(request: ShopRequest, statement_id: int) -> HttpResponse:
    statement = _statement(request, statement_id)
    importing.start_undo(statement, user=request.user)
    return redirect(statement)


def _statement(request: ShopRequest, statement_id: int) -> Statement:
    return get_object_or_404(Statement, shop=request.shop, pk=statement_id)
