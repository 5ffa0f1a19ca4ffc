//! The sample work: a small web shop before a release.

use dayshift_api::requirement::{CriterionInput, RequirementSave};
use dayshift_api::triage::TriageReport;
use dayshift_api::work::Priority::{self, Critical, High, Low, Medium};
use dayshift_api::work::{NewTodo, TodoCreate, WorkspaceGet};
use dayshift_api::{Client, Result};

use super::workspace;

/// Marks the TODOs that the agents may take.
pub(super) const LABEL: &str = "agents";

/// An id, a title, a criterion, its evidence if it is met, and what the requirement is linked to.
const REQUIREMENTS: [(&str, &str, &str, &str, &str); 5] = [
    (
        "FR-PAY-001",
        "A card is charged once for each order",
        "A repeated request charges nothing more",
        "",
        "",
    ),
    (
        "FR-CART-001",
        "The basket outlasts signing in",
        "A guest's items are kept",
        "tests/basket.rs",
        "",
    ),
    (
        "FR-FIND-001",
        "Search forgives a typing slip",
        "One wrong letter still finds the product",
        "",
        "",
    ),
    (
        "TR-PAY-001",
        "Payment requests carry an idempotency key",
        "Keys are kept for a day",
        "",
        "FR-PAY-001",
    ),
    (
        "TEST-CART-001",
        "Fill a basket, sign in, and count the items",
        "It runs in CI",
        "ci.yml",
        "FR-CART-001",
    ),
];

struct Sample {
    title: &'static str,
    priority: Priority,
    labels: &'static str,
    due: &'static str,
    /// Indexes into [`TODOS`].
    after: &'static [usize],
    requirement: &'static str,
    body: &'static str,
    steps: &'static [&'static str],
}

const fn todo(title: &'static str, priority: Priority, labels: &'static str) -> Sample {
    Sample { title, priority, labels, due: "", after: &[], requirement: "", body: "", steps: &[] }
}

const TODOS: &[Sample] = &[
    Sample {
        due: "in 4 hours",
        requirement: "FR-PAY-001",
        body: "A timeout makes the client send `POST /charge` again, and **the card is charged twice**.\n\n\
               Keep the first answer under the request's key, and replay it:\n\n\
               ```sql\nINSERT INTO charges (key, answer) VALUES ($1, $2)\nON CONFLICT (key) DO NOTHING;\n```",
        steps: &[
            "[x] Reproduce it with a dropped connection",
            "Store the key",
            "Replay the first answer",
        ],
        ..todo("Charge once when a payment is retried", Critical, "agents,payments")
    },
    Sample {
        due: "tomorrow",
        requirement: "FR-CART-001",
        body: "Merge the guest's basket into the account's. Where both hold an item, keep the larger count.",
        steps: &["Merge on sign-in", "Test two baskets with one item"],
        ..todo("Keep a guest's basket after sign-in", High, "agents,checkout")
    },
    Sample {
        due: "in 2 business days",
        ..todo("Add an index for orders by customer", High, "agents,database")
    },
    Sample {
        after: &[0],
        requirement: "TR-PAY-001",
        ..todo("Test payments against a flaky network", High, "agents,payments")
    },
    Sample { after: &[2], ..todo("Page the order history", Medium, "agents,accounts") },
    Sample {
        after: &[0, 1],
        due: "in 3 business days",
        ..todo("Show a receipt after checkout", Medium, "agents,checkout")
    },
    Sample {
        requirement: "FR-FIND-001",
        body: "Try trigram similarity first.\n\n- `sandles` should find *sandals*\n- an exact match still comes first",
        ..todo("Let search forgive one wrong letter", Medium, "agents,search")
    },
    todo("Resize product photos on upload", Medium, "agents,catalogue"),
    Sample { after: &[7], ..todo("Serve photos as WebP", Low, "agents,images") },
    todo("Give the address form labels that screen readers find", Medium, "agents,accessibility"),
    Sample { after: &[3, 4, 5], ..todo("Write the release notes", Low, "agents,docs") },
    todo("Remove the old coupon service", Low, "agents,cleanup"),
    Sample {
        due: "yesterday",
        body: "It needs the registrar's second factor, so it is for a person.",
        ..todo("Renew the TLS certificate", High, "ops")
    },
    Sample { due: "today", ..todo("Approve the new returns policy", Medium, "review") },
    Sample {
        after: &[10, 13],
        due: "in 4 business days",
        ..todo("Release version 2.4", High, "release")
    },
];

/// A title, a body and a severity. The first two have one trace, and the third only reads alike.
pub(super) const REPORTS: [(&str, &str, Priority); 5] = [
    ("Checkout crashes when the basket is empty", TRACE, High),
    ("500 from POST /checkout", TRACE, High),
    (
        "Blank checkout page with an empty basket",
        "Remove the last item from the basket, then open checkout: the page is blank.",
        Medium,
    ),
    (
        "Invoice dates show 1970",
        "Invoices of orders that are not yet paid are dated 1 January 1970.",
        Medium,
    ),
    (
        "The newsletter box accepts an address with no @",
        "It says thank you, and nothing arrives.",
        Low,
    ),
];

const TRACE: &str = "```\nTraceback (most recent call last):\n  \
    File \"shop/views.py\", line 88, in checkout\n    total = basket_total(basket)\n  \
    File \"shop/basket.py\", line 41, in basket_total\n    currency = first_currency(basket)\n  \
    File \"shop/money.py\", line 12, in first_currency\n    return basket.items[0].currency\n\
    IndexError: list index out of range\n```";

pub(super) fn fill(client: &dyn Client) -> Result<()> {
    let is_first =
        client.run(&WorkspaceGet { workspace: workspace() })?.todos == Default::default();
    let text = |text: &str| Some(text.to_owned()).filter(|text| !text.is_empty());
    for (id, title, criterion, evidence, link) in REQUIREMENTS {
        let met = Some(!evidence.is_empty());
        let evidence = text(evidence);
        client.run(&RequirementSave {
            id: text(id),
            title: text(title),
            acceptance_criteria: vec![CriterionInput { text: criterion.into(), evidence, met }],
            links: Vec::from_iter(text(link)),
            workspace: workspace(),
            ..RequirementSave::default()
        })?;
    }
    let mut ids: Vec<String> = Vec::new();
    // The people's TODOs come last, and are still there from the first time.
    for sample in TODOS.iter().filter(|sample| is_first || sample.labels.starts_with(LABEL)) {
        let todo = NewTodo {
            title: sample.title.into(),
            body: text(sample.body),
            priority: Some(sample.priority),
            labels: sample.labels.split(',').map(str::to_owned).collect(),
            depends_on: sample.after.iter().map(|index| ids[*index].clone()).collect(),
            due: text(sample.due),
            checklist: sample.steps.iter().map(|step| (*step).to_owned()).collect(),
            requirements: Vec::from_iter(text(sample.requirement)),
            ..NewTodo::default()
        };
        let made =
            client.run(&TodoCreate { todo, idempotency_key: None, workspace: workspace() })?;
        ids.push(made.id.to_string());
    }
    for index in [0, 2, 3, 4] {
        client.run(&report(index, "tester"))?;
    }
    Ok(())
}

pub(super) fn report(index: usize, reporter: &str) -> TriageReport {
    let (title, body, severity) = REPORTS[index];
    TriageReport {
        title: title.into(),
        body: Some(body.into()),
        severity: Some(severity),
        reporter: Some(reporter.into()),
        workspace: workspace(),
        ..TriageReport::default()
    }
}
