use super::{assert_shows, workspace};

#[test]
fn the_audit_shows_each_result_until_its_test_changes() {
    let scratch = workspace();

    let audit = scratch.run(&["audit", "tides"]).stdout;
    for result in ["passed: checks/tides-unit.txt", "passed: 1 fixture", "failed: checks/tides-live.txt"] {
        assert_shows(&audit, result);
    }

    scratch.write("checks/tides-live.txt", "fine\n");
    assert_shows(&scratch.run(&["audit", "tides"]).stdout, "not run: checks/tides-live.txt");
}
