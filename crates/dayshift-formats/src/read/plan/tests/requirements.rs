use super::*;
use crate::Requirement;
use crate::read::tests::read;

/// Each requirement's id, kind and title, then its scope, body, criteria and links.
fn entries(batch: &Batch) -> Vec<String> {
    let line = |it: &Requirement| {
        let mut parts = vec![format!("{} {} {}", it.id, it.kind, it.title)];
        parts.extend(it.scope.iter().map(|scope| format!("for {scope}")));
        parts.extend(Some(it.body.clone()).filter(|body| !body.is_empty()));
        parts.extend(it.criteria.iter().map(|it| {
            let evidence = it.evidence.as_ref().map(|it| format!(" <{it}>")).unwrap_or_default();
            format!("[{}] {}{evidence}", if it.met { 'x' } else { ' ' }, it.text)
        }));
        parts.extend(it.links.iter().map(|id| format!("see {id}")));
        parts.join(" | ")
    };
    assert!(batch.items.is_empty());
    batch.requirements.iter().map(line).collect()
}

#[test]
fn reads_the_spec_of_spec_kit() {
    let batch = file(
        "spec.md",
        "# Feature Specification: Pay
### User Story 1 - Pay by card (Priority: P1)
A buyer pays.

**Acceptance Scenarios**:

1. **Given** a cart, **When** I pay,
   **Then** it ships
2. **Given** no cart, **Then** nothing does
---
### Edge Cases
- What if the bank is down?
### Functional Requirements
- **FR-001**: It MUST charge once
- **FR-002**: It MUST undo FR-001
- **ISO-8601**: is how dates are written
## Success Criteria
- **SC-001**: Most pay at once
## Review
- [ ] No jargon
",
    );
    assert_eq!(
        entries(&batch),
        [
            "US1 functional Pay by card (Priority: P1) | A buyer pays. | [ ] Given a cart, When I pay, Then it ships | [ ] Given no cart, Then nothing does",
            "FR-001 functional It MUST charge once",
            "FR-002 functional It MUST undo FR-001 | see FR-001",
            "SC-001 testing Most pay at once | for Success Criteria",
        ]
    );
    assert_eq!(left_out(&batch, "Text"), 3);
}

#[test]
fn reads_the_requirements_of_kiro() {
    let batch = file(
        ".kiro/specs/pay/requirements.md",
        "# Requirements Document\n## Requirements\n### Requirement 1\n\
         **User Story:** As a buyer, I want to pay, so that it ships.\n#### Acceptance Criteria\n\
         1. WHEN I pay THEN it SHALL ship\n2. IF it fails THEN it SHALL say so\n### Requirement 2: Refunds\n",
    );
    assert_eq!(
        entries(&batch),
        [
            "pay.REQ-1 functional Pay | **User Story:** As a buyer, I want to pay, so that it ships. | [ ] WHEN I pay THEN it SHALL ship | [ ] IF it fails THEN it SHALL say so",
            "pay.REQ-2 functional Refunds",
        ]
    );
}

#[test]
fn reads_requirements_as_people_write_them() {
    for (text, expected) in [
        (
            "Requirements\n\nFR1. Log in\n\nBy name. Scope: web Acceptance Criteria:\n\n• It works (evidence: a.rs)\n\nFR2 sudo logs out\n",
            &[
                "FR1 functional Log in | for web | By name. | [ ] It works <a.rs>",
                "FR2 functional sudo logs out",
            ][..],
        ),
        (
            "# Shop: requirements.md\n## Cart\n* As a buyer\n  * **UI-1: Add** by a button\n    * `WHEN` I click,\n    * `THE SYSTEM SHALL` add it\n    * See the sketch\n",
            &[
                "UI-1 functional Add | for Cart | by a button\n\n* See the sketch\n\nAs a buyer | [ ] `WHEN` I click, `THE SYSTEM SHALL` add it",
            ],
        ),
        (
            "# Spec\n## Non-functional\n### PERF-1 Fast\nScope: api\n- [x] Under 1 s\n  - Evidence: bench\n#### PERF-1.1: Cached\n",
            &[
                "PERF-1 technical Fast | for api | [x] Under 1 s <bench>",
                "PERF-1.1 technical Cached | see PERF-1",
            ],
        ),
        (
            "| ID | Priority | Text | Acceptance |\n|-|-|-|-|\n| NFR-1 | Must | Fast | a<br>b |\n| NFR-1 | | | |\n",
            &["NFR-1 technical Fast | Priority: Must | [ ] a | [ ] b"],
        ),
        (
            "# PRD\n## 1. Goals\nSell.\n## 2. Search\n**Acceptance criteria**\n- [ ] It finds\n",
            &["REQ-2 functional Search | [ ] It finds"],
        ),
        (
            "# Requirements ## 1. Codes ```rs a - b ``` ## 2. Limits - **Rate**: 100 ## Notes - None",
            &[
                "REQ-1 functional Codes | ```rs\na - b\n```",
                "REQ-2 functional Limits | - **Rate**: 100",
            ],
        ),
    ] {
        assert_eq!(entries(&file("a.md", &format!("{text}\n# End"))), expected);
    }
}

#[test]
fn a_scenario_is_one_criterion() {
    let batch = read(
        "# Spec\n### Requirement: Pay\n#### Scenario: Card\n- **WHEN** I pay\n- **THEN** it ships\n",
    );
    let [entry] = &entries(&batch)[..] else { panic!() };
    assert!(
        entry.ends_with(" functional Pay | [ ] Scenario: Card WHEN I pay THEN it ships"),
        "{entry}"
    );
}

#[test]
fn a_plan_that_names_requirements_is_still_a_plan() {
    let batch = read("# Sprint\n- FR-1: is the goal\n- [ ] Build FR-1\n");
    assert_eq!(
        (batch.requirements.len(), &batch.items[0].requirements[..]),
        (0, &["FR-1".to_owned()][..])
    );
}
