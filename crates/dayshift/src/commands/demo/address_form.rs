//! The change that the demo leaves for review: an edit, a new file and a rename.

use std::fs;
use std::path::Path;

use dayshift_api::Result;

use crate::terminal;

pub(super) const SUMMARY: &str = "Each box of the address form now has a `<label>`, and its error \
    is read out with it. I kept the placeholders as examples, and added a test.\n\n\
    **Please check the wording:** \"Postcode\" may have to be \"ZIP code\" for some shops.";

const FORM_BEFORE: &str = r#"<form class="address" method="post" action="/checkout/address">
  <h2>Where should we send it?</h2>

  <input name="name" placeholder="Name" required>
  <input name="street" placeholder="Street" required>
  <input name="postcode" placeholder="Postcode" required>
  <p class="error" hidden>We do not deliver there.</p>

  <button>Continue to payment</button>
</form>
"#;

const FORM_AFTER: &str = r#"<form class="address" method="post" action="/checkout/address">
  <h2>Where should we send it?</h2>

  <label>Name <input name="name" autocomplete="name" required></label>
  <label>Street <input name="street" placeholder="1 High Street" required></label>
  <label>Postcode <input name="postcode" aria-describedby="no-delivery" required></label>
  <p class="error" id="no-delivery" role="alert" hidden>We do not deliver there.</p>

  <button>Continue to payment</button>
</form>
"#;

const STYLE: &str = ".address {\n  display: grid;\n  gap: 1rem;\n}\n";

const TEST: &str = r#"def test_each_box_has_a_label(address_form):
    for box in address_form.select("input"):
        assert box.find_parent("label"), box["name"]
"#;

/// Writes the form as it is at first.
pub(super) fn create(folder: &Path) -> Result<()> {
    fs::write(folder.join("address.html"), FORM_BEFORE)
        .and_then(|()| fs::write(folder.join("address.css"), STYLE))
        .map_err(|error| terminal::failure("Cannot write the sample form", &error))
}

/// Makes the change in the current folder, even if an earlier attempt has.
pub(super) fn change() -> Result<()> {
    let write = || {
        fs::write("address.html", FORM_AFTER)?;
        fs::write("test_address.py", TEST)?;
        if fs::exists("address.css")? {
            fs::rename("address.css", "address-form.css")?;
        }
        Ok(())
    };
    write()
        .map_err(|error: std::io::Error| terminal::failure("Cannot change the sample form", &error))
}
