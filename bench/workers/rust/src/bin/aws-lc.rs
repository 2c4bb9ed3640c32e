//! mlkem-native's ML-KEM-768 and mldsa-native's ML-DSA-65 as AWS-LC carries them, with coins from
//! `rand`'s ChaCha. They are called beneath EVP, so they pay for no context and no allocation.
//! Neither has a prepared form of a key.

use peers::{coins, keys, message, pinned, serve, work, Work, INPUTS};
use std::ptr::null;

// The crate has no bindings for these, and puts its version before each symbol.
macro_rules! beneath_evp {
    ($($name:ident($($argument:ty),*);)*) => {
        extern "C" {$(
            #[link_name = concat!("aws_lc_0_48_0_", stringify!($name))]
            fn $name($(_: $argument),*) -> i32;
        )*}
    };
}

type In = *const u8;
type Out = *mut u8;
type Length = *mut usize;

// ML-KEM's return 0 on success, and ML-DSA's 1.
beneath_evp! {
    ml_kem_768_keypair_deterministic(Out, Length, Out, Length, In);
    ml_kem_768_encapsulate_deterministic(Out, Length, Out, Length, In, In);
    ml_kem_768_decapsulate(Out, Length, In, In);
    ml_dsa_65_keypair_internal(Out, Out, In);
    ml_dsa_65_sign_internal(In, Out, Length, In, usize, In, usize, In);
    ml_dsa_65_verify(In, In, usize, In, usize, In, usize);
}

#[derive(Clone)]
struct Pair<const PUBLIC: usize, const SECRET: usize>([u8; PUBLIC], [u8; SECRET]);

impl<const PUBLIC: usize, const SECRET: usize> Pair<PUBLIC, SECRET> {
    const BLANK: Self = Self([0; PUBLIC], [0; SECRET]);

    fn made_by(generate: fn(&mut Self)) -> Self {
        let mut pair = Self::BLANK;
        generate(&mut pair);
        pair
    }
}

type KemPair = Pair<1184, 2400>;
type DsaPair = Pair<1952, 4032>;
type Secret = [u8; 32];
type Sealed = ([u8; 1088], Secret);
type Signature = [u8; 3309];

// SAFETY, for every call below: each buffer has the length that the parameter set gives it.

fn kem_generate(Pair(ek, dk): &mut KemPair) {
    let seed: [u8; 64] = coins();
    let (ek, ek_length, dk, dk_length) =
        (ek.as_mut_ptr(), &mut ek.len(), dk.as_mut_ptr(), &mut dk.len());
    let status =
        unsafe { ml_kem_768_keypair_deterministic(ek, ek_length, dk, dk_length, seed.as_ptr()) };
    assert_eq!(status, 0);
}

fn encapsulate(pair: &KemPair, (ciphertext, secret): &mut Sealed) {
    let status = unsafe {
        ml_kem_768_encapsulate_deterministic(
            ciphertext.as_mut_ptr(),
            &mut ciphertext.len(),
            secret.as_mut_ptr(),
            &mut secret.len(),
            pair.0.as_ptr(),
            coins::<32>().as_ptr(),
        )
    };
    assert_eq!(status, 0);
}

fn decapsulate(pair: &KemPair, sealed: &Sealed) -> Secret {
    let mut secret = [0; 32];
    let (ciphertext, dk) = (sealed.0.as_ptr(), pair.1.as_ptr());
    let status = unsafe { ml_kem_768_decapsulate(secret.as_mut_ptr(), &mut 32, ciphertext, dk) };
    assert_eq!(status, 0);
    secret
}

fn sealed_for(pair: &KemPair) -> Sealed {
    let mut sealed = ([0; 1088], [0; 32]);
    encapsulate(pair, &mut sealed);
    sealed
}

fn opens(pair: &KemPair, sealed: &Sealed) -> bool {
    decapsulate(pair, sealed) == sealed.1
}

fn dsa_generate(Pair(public, secret): &mut DsaPair) {
    let (public, secret) = (public.as_mut_ptr(), secret.as_mut_ptr());
    assert_eq!(unsafe { ml_dsa_65_keypair_internal(public, secret, coins::<32>().as_ptr()) }, 1);
}

fn sign(pair: &DsaPair, i: usize, signature: &mut Signature) {
    let (text, empty_context) = (message(i), [0u8; 2]);
    let status = unsafe {
        ml_dsa_65_sign_internal(
            pair.1.as_ptr(),
            signature.as_mut_ptr(),
            &mut signature.len(),
            text.as_ptr(),
            text.len(),
            empty_context.as_ptr(),
            empty_context.len(),
            coins::<32>().as_ptr(),
        )
    };
    assert_eq!(status, 1);
}

fn signed(pair: &DsaPair, i: usize) -> Signature {
    let mut signature = [0; 3309];
    sign(pair, i, &mut signature);
    signature
}

fn accepts(pair: &DsaPair, i: usize, signature: &Signature) -> bool {
    let (key, text, length) = (pair.0.as_ptr(), message(i), signature.len());
    unsafe {
        ml_dsa_65_verify(key, signature.as_ptr(), length, text.as_ptr(), text.len(), null(), 0) == 1
    }
}

fn kem_work(op: &str, one_key: bool) -> Option<Work> {
    let (pairs, mask) = keys(one_key, || Pair::made_by(kem_generate));
    let owners = pairs.clone();
    let sealed: Vec<_> = (0..INPUTS).map(|i| sealed_for(&pairs[i & mask])).collect();
    let secrets: Vec<_> = sealed.iter().map(|it| it.1).collect();
    Some(match op {
        "keygen" => work(Pair::BLANK, |_, it| kem_generate(it), |_, it| opens(it, &sealed_for(it))),
        "encaps" => work(
            ([0; 1088], [1; 32]),
            move |i, result| encapsulate(&pairs[i & mask], result),
            move |i, result| opens(&owners[i & mask], result),
        ),
        "decaps" => work(
            [0; 32],
            move |i, secret| *secret = decapsulate(&pairs[i & mask], &sealed[i]),
            move |i, secret| *secret == secrets[i],
        ),
        _ => return None,
    })
}

fn dsa_work(op: &str, one_key: bool) -> Option<Work> {
    let (pairs, mask) = keys(one_key, || Pair::made_by(dsa_generate));
    let owners = pairs.clone();
    Some(match op {
        "keygen" => {
            work(Pair::BLANK, |_, it| dsa_generate(it), |i, it| accepts(it, i, &signed(it, i)))
        }
        "sign" => work(
            [0; 3309],
            move |i, signature| sign(&pairs[i & mask], i, signature),
            move |i, signature| accepts(&owners[i & mask], i, signature),
        ),
        "verify" => {
            let signatures: Vec<_> = (0..INPUTS).map(|i| signed(&pairs[i & mask], i)).collect();
            work(
                false,
                move |i, valid| *valid = accepts(&pairs[i & mask], i, &signatures[i]),
                |_, valid| *valid,
            )
        }
        _ => return None,
    })
}

fn make(name: &str) -> Option<Work> {
    let one_key = name.ends_with("/one-key");
    match name.trim_end_matches("/one-key").trim_end_matches("/own-keys").split_once('/')? {
        ("ml-kem-768", op) => kem_work(op, one_key),
        ("ml-dsa-65", op) => dsa_work(op, one_key),
        _ => None,
    }
}

fn main() {
    // SAFETY: it only reads the processor's features, by which the vector code is chosen.
    unsafe { aws_lc_sys::CRYPTO_library_init() };
    let version = pinned("aws-lc-sys");
    serve(&format!("mlkem-native and mldsa-native from aws-lc-sys {version}"), make);
}
