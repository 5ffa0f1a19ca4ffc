//! Who is calling, and what they were granted before any workspace is looked at.

use std::collections::BTreeMap;

use dayshift_api::Role;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

const MAX_NAME_CHARS: usize = 200;

/// Who is calling.
///
/// ```
/// use dayshift_api::Role;
/// use dayshift_work::Caller;
///
/// let ada = Caller::signed_in("https://login.example.com", "1815")
///     .with_verified_email("ada@example.com")
///     .with_role_in("shop", Role::Member);
/// assert_eq!((ada.name(), ada.role_everywhere()), ("ada@example.com", None));
/// ```
#[derive(Clone, Debug)]
pub struct Caller {
    /// What tells them from every other caller.
    pub id: String,
    /// The most that the caller is allowed. With no sign-in, it is their role in every workspace.
    pub role: Role,
    /// Makes a write safe to repeat: the same identity with the same key, operation and arguments
    /// gets the first answer for a day, and changes nothing more. It should be random.
    pub request_key: Option<String>,
    /// Whether they started this process, so that a folder that they name is on this machine.
    pub(crate) is_local: bool,
    pub(crate) name: Option<String>,
    pub(crate) who: Who,
    pub(crate) expires: Option<Timestamp>,
}

/// Sessions store this as JSON.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Who {
    /// Nobody signed in, so all such callers are one identity.
    #[default]
    Owner,
    Person(Person),
    Token(TokenHolder),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Person {
    /// The issuer and the subject.
    pub(crate) id: String,
    pub(crate) subject: String,
    /// What they sign in with, if the provider's tokens give that in place of the subject.
    pub(crate) login: Option<String>,
    /// Verified, and in lower case.
    pub(crate) email: Option<String>,
    pub(crate) everywhere: Option<Role>,
    /// By workspace name, in lower case.
    pub(crate) workspaces: BTreeMap<String, Role>,
    /// Whether `member_revoke` named them after they were last seen.
    #[serde(default)]
    pub(crate) revoked: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TokenHolder {
    pub(crate) workspace: i64,
    pub(crate) number: i64,
    /// The workspace's name when the token was presented.
    pub(crate) home: String,
}

impl Caller {
    /// A caller who has not signed in, and whom the history knows as `id`.
    pub fn new(id: impl Into<String>, role: Role) -> Self {
        Self {
            id: id.into(),
            role,
            request_key: None,
            is_local: false,
            name: None,
            who: Who::Owner,
            expires: None,
        }
    }

    /// Whoever started this process, and so may do anything with its data.
    pub fn local() -> Self {
        Self { is_local: true, ..Self::new("local", Role::Admin) }
    }

    /// Someone whom the identity provider `issuer` knows as `subject`. Until they are granted a
    /// role, they have only those that workspaces give their members.
    pub fn signed_in(issuer: &str, subject: &str) -> Self {
        // An issuer's URL has no fragment, so no two pairs give one id.
        let id = format!("{issuer}#{subject}");
        let person = Person { id: id.clone(), subject: subject.to_owned(), ..Person::default() };
        Self { who: Who::Person(person), ..Self::new(id, Role::Admin) }
    }

    /// Says what the history calls them.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Self { name: one_line(name), ..self }
    }

    /// Gives someone who signed in the address by which a workspace may have invited them. Their
    /// identity provider must have verified it.
    #[must_use]
    pub fn with_verified_email(self, email: &str) -> Self {
        self.with_person(|person| person.email = as_email(email))
    }

    /// Gives someone who signed in the login that their tokens have as `sub`, where that is not
    /// their lasting subject. It must not be text that could be anyone's lasting subject.
    #[must_use]
    pub fn with_login(self, login: &str) -> Self {
        self.with_person(|person| person.login = Some(login.to_owned()))
    }

    /// Grants someone who signed in a role in every workspace.
    #[must_use]
    pub fn with_role_everywhere(self, role: Role) -> Self {
        self.with_person(|person| person.everywhere = person.everywhere.max(Some(role)))
    }

    /// Grants someone who signed in a role in the workspace with this name.
    #[must_use]
    pub fn with_role_in(self, workspace: &str, role: Role) -> Self {
        self.with_person(|person| {
            let held = person.workspaces.entry(workspace.trim().to_lowercase()).or_insert(role);
            *held = role.max(*held);
        })
    }

    /// Says when their credential ends. A call that is still waiting then is refused.
    #[must_use]
    pub fn expiring(self, at: Timestamp) -> Self {
        Self { expires: Some(at), ..self }
    }

    /// When their credential ends, if that is known.
    pub fn expires(&self) -> Option<Timestamp> {
        self.expires
    }

    /// What the history calls them.
    pub fn name(&self) -> &str {
        match (&self.name, &self.who) {
            (Some(name), _) => name,
            (None, Who::Person(person)) => {
                person.email.as_ref().or(person.login.as_ref()).unwrap_or(&person.subject)
            }
            (None, _) => &self.id,
        }
    }

    /// The role that they have in every workspace, if there is one.
    pub fn role_everywhere(&self) -> Option<Role> {
        match &self.who {
            Who::Owner => Some(self.role),
            Who::Person(person) => person.everywhere.min(Some(self.role)),
            Who::Token(_) => None,
        }
    }

    /// What a lease or a key of theirs belongs to. With no sign-in, there is nothing.
    pub(crate) fn identity(&self) -> Option<String> {
        match &self.who {
            Who::Owner => None,
            Who::Person(person) => Some(person.id.clone()),
            Who::Token(token) => Some(token.identity()),
        }
    }

    pub(crate) fn is_token(&self) -> bool {
        matches!(self.who, Who::Token(_))
    }

    /// The workspace of their calls that name none, if they have only one.
    pub fn home(&self) -> Option<&str> {
        if let Who::Token(token) = &self.who { Some(&token.home) } else { None }
    }

    /// Each way in which `members` may name them: by id, by subject and by email address.
    pub(crate) fn member_keys(&self) -> [Option<&str>; 3] {
        if let Who::Person(person) = &self.who { person.member_keys() } else { [None; 3] }
    }

    fn with_person(mut self, change: impl FnOnce(&mut Person)) -> Self {
        if let Who::Person(person) = &mut self.who {
            change(person);
        }
        self
    }
}

impl Person {
    pub(crate) fn member_keys(&self) -> [Option<&str>; 3] {
        // A subject must not pass for someone else's address or id.
        let subject = Some(self.subject.as_str());
        let subject = subject.filter(|text| as_email(text).is_none() && !is_id(text));
        [Some(&self.id), subject, self.email.as_deref()]
    }

    /// Them with their login for a subject, if they have one.
    pub(crate) fn known_by_login(&self) -> Option<Self> {
        let login = self.login.clone()?;
        let id = format!("{}{login}", self.id.strip_suffix(&self.subject)?);
        Some(Self { id, subject: login, ..Self::default() })
    }

    /// The role that the identity provider gives them in a workspace of this name.
    pub(crate) fn granted(&self, workspace: &str) -> Option<Role> {
        self.workspaces.get(&workspace.to_lowercase()).copied().max(self.everywhere)
    }

    /// Whether they are granted all that `other` is.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        self.everywhere >= other.everywhere
            && other.workspaces.iter().all(|(name, role)| self.granted(name) >= Some(*role))
    }
}

impl TokenHolder {
    pub(crate) fn identity(&self) -> String {
        format!("token:{}-{}", self.workspace, self.number)
    }
}

/// `text` in lower case, if it is an email address.
///
/// Only ASCII is folded, or the Kelvin sign would pass for a `k`.
pub(crate) fn as_email(text: &str) -> Option<String> {
    let text = text.trim();
    let (user, domain) = text.split_once('@')?;
    let is_barred = |letter: char| letter.is_whitespace() || "|:<>,;".contains(letter);
    let fits = !user.is_empty() && domain.contains('.') && !text.contains(is_barred);
    fits.then(|| text.to_ascii_lowercase())
}

/// Whether `text` has the form of a person's id.
pub(crate) fn is_id(text: &str) -> bool {
    text.split_once('#').is_some_and(|(issuer, _)| issuer.contains("://"))
}

/// A name that fits a line of history, unless it is blank.
pub(crate) fn one_line(text: &str) -> Option<String> {
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    (!words.is_empty()).then(|| words.join(" ").chars().take(MAX_NAME_CHARS).collect())
}
