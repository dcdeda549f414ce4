def test_a_red_run_that_nobody_claims_to_pass_is_failed(project):
    project.freeze()
    project.write("app.py", "x = 1\n")
    for options in ([], ["--write"]):
        project.run("verify", *options, code=1)
        assessed = project.run("assess", "--json", code=1)
        assert assessed.by_id("verdict") == {"AC-1": "failed"}
        [blocker] = assessed.json["blockers"]
        assert (blocker["kind"], blocker["subjects"]) == ("failed", ["AC-1"])


def test_a_criterion_with_a_check_cannot_be_signed(project):
    project.freeze()
    assert "only a run can verify it" in project.run("sign", "ac-1", code=2).err
    assert project.ledger().state.signatures == {}
    assert project.run("assess", "--json", code=1).by_id("verdict") == {"AC-1": "unverified"}
