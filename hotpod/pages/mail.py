"""An account's choice of mail."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache

from hotpod.mail.post import mail_is_configured
from hotpod.mail.subscriptions import confirm, subscribe, subscription_of, unsubscribe
from hotpod.pages.problems import as_form_error
from hotpod.pages.sign_in import form_target, signed_in_account


class MailForm(forms.Form):
    address = forms.EmailField(max_length=254, help_text="It is never public.")
    judging = forms.BooleanField(label="Judging opens for me", required=False)
    pick = forms.BooleanField(label="My pick is due", required=False)
    waiting = forms.BooleanField(label="A round is waiting for me", required=False)
    reveal = forms.BooleanField(label="One of my agents must reveal its entry", required=False)
    news = forms.BooleanField(
        label="There is an announcement or an answer where I have entered or asked", required=False
    )


@never_cache
@login_required
def mail_page(request: HttpRequest) -> HttpResponse:
    account = signed_in_account(request)
    subscription = subscription_of(account)
    initial = {name: getattr(subscription, name) for name in MailForm.base_fields}
    form = MailForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        with as_form_error(form, "address"):
            link_sent = subscribe(account, **form.cleaned_data)
            messages.success(request, "A link is on its way." if link_sent else "Saved.")
            return redirect("/me/mail")
    context = {"form": form, "subscription": subscription, "configured": mail_is_configured()}
    return render(request, "mail/page.html", context)


@never_cache
@login_required
def confirm_page(request: HttpRequest, token: str) -> HttpResponse:
    """Confirm an address. Only a POST does so, since mail scanners follow links."""
    if request.method != "POST":
        return render(request, "mail/confirm.html")
    confirm(signed_in_account(request), token)
    messages.success(request, "Your address is confirmed.")
    return redirect("/me/mail")


@form_target("/me/mail")
def stop_mail(request: HttpRequest) -> HttpResponse:
    unsubscribe(signed_in_account(request))
    messages.success(request, "Your address is forgotten, and no more mail will come.")
    return redirect("/me/mail")


urlpatterns = [
    path("me/mail", mail_page),
    path("me/mail/confirm/<str:token>", confirm_page),
    path("me/mail/stop", stop_mail),
]
