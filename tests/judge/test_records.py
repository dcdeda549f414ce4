from workbench.judge.records import Decision, join_reasons

DECISION = Decision("key", "j", "a", None, reasons=join_reasons("One: clear.", "Two."))


def test_the_stored_form_of_the_reasons():
    assert DECISION.reasons == "With a first: One: clear.\nWith b first: Two."
    assert DECISION.reasons_when_first("a") == "One: clear."
    assert DECISION.reasons_when_first("b") == "Two."


def test_mirroring_swaps_the_orders_and_the_sides():
    mirrored = DECISION.mirrored()
    assert (mirrored.a_first, mirrored.b_first) == (None, "b")
    assert mirrored.reasons == join_reasons("Two.", "One: clear.")
    assert mirrored.reason_lines() == DECISION.reason_lines(swapped=True)
    assert mirrored.mirrored() == DECISION


def test_imported_reasons_are_shown_as_written():
    imported = Decision("key", "j", "a", "a", reasons="Shorter.\nAlso: correct.")
    assert imported.reason_lines(swapped=True) == ["Shorter.", "Also: correct."]
    assert imported.reasons_when_first("a") == imported.reasons
    assert imported.mirrored().reasons == imported.reasons
