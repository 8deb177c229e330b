"""The mark that a stand-in with some bugs gets under the usual points."""

from functools import cache

from purert.conformance.grading import Grade, rule_marks
from purert.conformance.scheme import groups_for
from purert.loading.course import Course
from tests.support.experiments import with_bugs


def grade_of(format, result, course=None):
    course = course or Course()
    groups = groups_for(format, course, course.implements)
    return Grade("", result, tuple(rule_marks(result, groups, None)), course.cap)


@cache
def score(format, names):
    return grade_of(format, with_bugs(format, names)).score
