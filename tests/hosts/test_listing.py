from agents import write


def test_a_project_skill_is_listed(agent):
    write(agent.project_skills / "tide/SKILL.md", "---\nname: tide\ndescription: Reads tide tables.\n---\n")
    assert "tide" in dict(agent.listing())
