//! Random bytes that nobody can guess, for secrets and ids.

use ring::rand::{SystemRandom, generate};

/// `COUNT` of them, from the system.
pub fn bytes<const COUNT: usize>() -> [u8; COUNT] {
    generate(&SystemRandom::new()).expect("the system gives random numbers").expose()
}

/// The same in hexadecimal, which is twice as long.
pub fn hex<const COUNT: usize>() -> String {
    hex::encode(bytes::<COUNT>())
}
