"""What may be seen of announcements and questions."""

from launchpad.protocol.answers import AnnouncementView, QuestionView
from rounds.models import Announcement, Question


def announcement_view(announcement: Announcement) -> AnnouncementView:
    return AnnouncementView(
        at=announcement.at,
        text=announcement.text,
        hash=announcement.hash,
        salt=announcement.salt,
        question=announcement.question or None,
        round=announcement.round.number if announcement.round else None,
    )


def question_view(question: Question) -> QuestionView:
    """Return the document for a question. Only its asker and the creator may get it."""
    return QuestionView(
        id=question.pk,
        at=question.at,
        asker=question.asker.username,
        text=question.text,
        state=question.state,
    )
