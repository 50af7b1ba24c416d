"""The pages on which entrants ask about a brief, and its creator answers."""

from functools import partial

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache

from hotpod.acts.final import FinalAct, ask_or_act, went_back
from hotpod.pages.creator.fields import TextField
from hotpod.pages.paging import page_of
from hotpod.pages.problems import as_form_error
from hotpod.pages.sign_in import signed_in_account
from hotpod.presenters.lookups import find_round
from launchpad.protocol.requests import AnswerForm, QuestionForm
from rounds import questions
from rounds.locking import lock_round
from rounds.models import Question, QuestionState


class Ask(forms.Form):
    text = TextField(
        "Your question",
        rows=4,
        help_text="If it is answered, everyone reads it. Leave out your name and your approach.",
    )


class Answer(forms.Form):
    question = TextField(
        "The question, as it will be published",
        rows=3,
        help_text="Take out anything that names the asker or gives away its approach.",
    )
    text = TextField("Your answer", rows=4, help_text="In Markdown. It cannot be edited later.")


@never_cache
@login_required
def questions_page(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    round, account = find_round(slug, number), signed_in_account(request)
    form = Ask(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with as_form_error(form):
            questions.ask(account, round, QuestionForm.checked("It", **form.cleaned_data))
            messages.success(request, "Your question is with the creator.")
            return redirect(request.path)
    is_creator, shown = account.pk == round.pod.creator_id, questions.unanswered_questions(round)
    context = {
        "round": round,
        "form": form,
        "is_creator": is_creator,
        "is_open": questions.takes_questions(round, timezone.now()),
        "page": page_of(request, shown if is_creator else shown.filter(asker=account), size=20),
    }
    return render(request, "round/questions.html", context)


@never_cache
@login_required
def answer_page(request: HttpRequest, slug: str, number: int, question_id: int) -> HttpResponse:
    round, creator = find_round(slug, number), signed_in_account(request)
    question = questions.find_question(creator, round, question_id)
    to_the_list = redirect(f"{round.get_absolute_url()}/questions")
    if request.method != "POST" and question.state == QuestionState.ANSWERED:
        messages.info(request, "That question is answered.")
        return to_the_list
    if "dismiss" in request.POST:
        questions.dismiss(creator, question)
        messages.success(request, "It is dismissed. You can still answer it.")
        return to_the_list
    sent = request.POST if request.method == "POST" else None
    form = Answer(sent, initial={"question": question.text})
    if form.is_valid() and not went_back(request):
        with as_form_error(form):
            words = AnswerForm.checked("It", **form.cleaned_data)
            act = partial(questions.answer, creator, question, words)
            preview = partial(_preview, question, words)
            if asking := ask_or_act(request, lock_round(round), preview, act):
                return asking
            messages.success(request, "Your answer is published.")
            return to_the_list
    context = {"round": round, "question": question, "form": form}
    return render(request, "round/answer.html", context)


def _preview(question: Question, words: AnswerForm) -> FinalAct:
    questions.require_answerable(question, timezone.now())
    return FinalAct(
        "Publish this answer?", "Publish it", "final/announcement.html", words.as_json()
    )
