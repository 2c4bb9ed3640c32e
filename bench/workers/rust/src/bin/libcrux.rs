//! libcrux's ML-KEM-768 and ML-DSA-65, with coins from `rand`'s ChaCha.

// Naming the vector modules leaves no dispatch that could fall back to the portable code.
#[cfg(target_arch = "x86_64")]
use {libcrux_ml_dsa::ml_dsa_65::avx2 as dsa, libcrux_ml_kem::mlkem768::avx2 as kem};
#[cfg(target_arch = "aarch64")]
use {libcrux_ml_dsa::ml_dsa_65::neon as dsa, libcrux_ml_kem::mlkem768::neon as kem};

use libcrux_ml_dsa::ml_dsa_65::{
    MLDSA65KeyPair, MLDSA65Signature, MLDSA65SigningKey, MLDSA65VerificationKey,
};
use libcrux_ml_kem::mlkem768::{MlKem768Ciphertext, MlKem768KeyPair};
use peers::{coins, keys, message, pinned, serve, work, Work, INPUTS};
use std::rc::Rc;

fn kem_keygen() -> Work {
    work(
        None,
        |_, pair: &mut Option<Rc<MlKem768KeyPair>>| {
            *pair = Some(Rc::new(kem::generate_key_pair(coins())))
        },
        |_, pair| {
            pair.as_ref().is_some_and(|pair| {
                let (ciphertext, secret) = kem::encapsulate(pair.public_key(), coins());
                kem::decapsulate(pair.private_key(), &ciphertext) == secret
            })
        },
    )
}

// A key for each item passes FIPS 203's input checks, as ours does.
fn encaps(one_key: bool) -> Work {
    let (pairs, mask) = keys(one_key, || kem::generate_key_pair(coins()));
    let mut unpacked = kem::unpacked::init_public_key();
    kem::unpacked::unpacked_public_key(pairs[0].public_key(), &mut unpacked);
    let owners = pairs.clone();
    work(
        (MlKem768Ciphertext::default(), [0; 32]),
        move |i, result| {
            if one_key {
                *result = kem::unpacked::encapsulate(&unpacked, coins());
            } else if kem::validate_public_key(pairs[i].public_key()) {
                *result = kem::encapsulate(pairs[i].public_key(), coins());
            }
        },
        move |i, (ciphertext, secret)| {
            kem::decapsulate(owners[i & mask].private_key(), ciphertext) == *secret
        },
    )
}

fn decaps(one_key: bool) -> Work {
    let (pairs, mask) = keys(one_key, || kem::generate_key_pair(coins()));
    let mut unpacked = kem::unpacked::init_key_pair();
    kem::unpacked::key_pair_from_private_mut(pairs[0].private_key(), &mut unpacked);
    let (ciphertexts, secrets): (Vec<_>, Vec<_>) =
        (0..INPUTS).map(|i| kem::encapsulate(pairs[i & mask].public_key(), coins())).unzip();
    work(
        [0; 32],
        move |i, secret| {
            if one_key {
                *secret = kem::unpacked::decapsulate(&unpacked, &ciphertexts[i]);
            } else if kem::validate_private_key(pairs[i].private_key(), &ciphertexts[i]) {
                *secret = kem::decapsulate(pairs[i].private_key(), &ciphertexts[i]);
            }
        },
        move |i, secret| *secret == secrets[i],
    )
}

fn signed(pair: &MLDSA65KeyPair, i: usize) -> MLDSA65Signature {
    dsa::sign(&pair.signing_key, &message(i), b"", coins()).expect("a signature")
}

fn accepts(pair: &MLDSA65KeyPair, i: usize, signature: &MLDSA65Signature) -> bool {
    dsa::verify(&pair.verification_key, &message(i), b"", signature).is_ok()
}

fn dsa_keygen() -> Work {
    work(
        ([0; MLDSA65SigningKey::len()], [0; MLDSA65VerificationKey::len()]),
        |_, (secret, public)| dsa::generate_key_pair_mut(coins(), secret, public),
        |i, (secret, public)| {
            let pair = MLDSA65KeyPair {
                signing_key: MLDSA65SigningKey::new(*secret),
                verification_key: MLDSA65VerificationKey::new(*public),
            };
            accepts(&pair, i, &signed(&pair, i))
        },
    )
}

// libcrux has no prepared form of an ML-DSA key, so with one key it still expands it for each item.
fn sign(one_key: bool) -> Work {
    let (pairs, mask) = keys(one_key, || dsa::generate_key_pair(coins()));
    let owners = pairs.clone();
    work(
        MLDSA65Signature::zero(),
        move |i, signature| *signature = signed(&pairs[i & mask], i),
        move |i, signature| accepts(&owners[i & mask], i, signature),
    )
}

fn verify(one_key: bool) -> Work {
    let (pairs, mask) = keys(one_key, || dsa::generate_key_pair(coins()));
    let signatures: Vec<_> = (0..INPUTS).map(|i| signed(&pairs[i & mask], i)).collect();
    work(
        false,
        move |i, valid| *valid = accepts(&pairs[i & mask], i, &signatures[i]),
        |_, valid| *valid,
    )
}

fn make(name: &str) -> Option<Work> {
    let one_key = name.ends_with("/one-key");
    Some(match name.trim_end_matches("/one-key").trim_end_matches("/own-keys") {
        "ml-kem-768/keygen" => kem_keygen(),
        "ml-kem-768/encaps" => encaps(one_key),
        "ml-kem-768/decaps" => decaps(one_key),
        "ml-dsa-65/keygen" => dsa_keygen(),
        "ml-dsa-65/sign" => sign(one_key),
        "ml-dsa-65/verify" => verify(one_key),
        _ => return None,
    })
}

fn main() {
    let (kem, dsa) = (pinned("libcrux-ml-kem"), pinned("libcrux-ml-dsa"));
    serve(&format!("libcrux-ml-kem {kem}, libcrux-ml-dsa {dsa}"), make);
}
