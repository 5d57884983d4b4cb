(* The constants and polynomials of Maths. Written by tools/derive_maths.py: change that instead. *)

(** Floats whose sum is log 2. *)
let[@sarek.module] ln2_parts32 () : float32 * float32 =
  (0x1.62e4p-1, 0x1.7f7d1cp-20)

(** Floats whose sum is log10 2. *)
let[@sarek.module] log10_2_parts32 () : float32 * float32 =
  (0x1.3442p-2, -0x1.95ec1p-19)

(** Floats whose sum is pi / 2. *)
let[@sarek.module] half_pi_parts32 () : float32 * float32 * float32 =
  (0x1.921fb6p0, -0x1.777a5cp-25, -0x1.ee59dap-50)

(** Piece i of the binary digits of 2 / pi, which is the sum of each piece times 2^(-22 i). *)
let[@sarek.module] two_over_pi32 (i : int32) : float32 =
  match i with | 0 -> 0x1.45f3p-1 | 1 -> 0x1.b7272p-1 | 2 -> 0x1.054a7p-2 | 3 -> 0x1.e13ab8p-1 | 4 -> 0x1.a3ea68p-1
  | 5 -> 0x1.bb81ap-3 | 6 -> 0x1.6c52bp-1 | 7 -> 0x1.93c43p-2 | _ -> 0x1.2083f8p-1

(** How many pieces two_over_pi32 has, and the ratio of each one's weight to that of the one before. *)
let[@sarek.module] two_over_pi_layout32 () : int32 * float32 =
  (9, 0x1p-22)

(** (exp z - 1 - z) / z^2, for z in [-0.347, 0.347]. It adds an error of 2^-26.2. *)
let[@sarek.module] exp_tail32 (z : float32) =
  0x1.fffffep-2 +. z *. (0x1.5554bp-3 +. z *. (0x1.555674p-5 +. z *. (0x1.122776p-7 +. z *. (0x1.6bec16p-10))))

(** (log (1 + z) - z) / z^2, for z in [-0.293, 0.414]. It adds an error of 2^-25.0. *)
let[@sarek.module] log_tail32 (z : float32) =
  -0x1.fffffap-2 +. z *. (0x1.5556f4p-2 +. z *. (-0x1.00049ap-2 +. z *. (0x1.98d2bep-3 +. z *. (-0x1.535d3cp-3 +. z *.
  (0x1.31853cp-3 +. z *. (-0x1.25045ap-3 +. z *. (0x1.65c682p-4)))))))

(** (2 atanh x - 2 x - 2/3 x^3) / x^5, given z = x^2, for z in [0, 0.0294]. It adds an error of 2^-36.8. *)
let[@sarek.module] atanh_tail32 (z : float32) =
  0x1.999ap-2 +. z *. (0x1.24529ap-2 +. z *. (0x1.df9cbcp-3))

(** (sin x - x) / x^3, given z = x^2, for z in [0, 0.688]. It adds an error of 2^-27.3. *)
let[@sarek.module] sin_tail32 (z : float32) =
  -0x1.55553ep-3 +. z *. (0x1.1104d4p-7 +. z *. (-0x1.987abcp-13))

(** (cos x - 1) / x^2, given z = x^2, for z in [0, 0.688]. It adds an error of 2^-33.1. *)
let[@sarek.module] cos_tail32 (z : float32) =
  -0x1p-1 +. z *. (0x1.555532p-5 +. z *. (-0x1.6c0444p-10 +. z *. (0x1.984558p-16)))

(** (tan x - x) / x^3, given z = x^2, for z in [0, 0.688]. It adds an error of 2^-28.1. *)
let[@sarek.module] tan_tail32 (z : float32) =
  0x1.55557p-2 +. z *. (0x1.110944p-3 +. z *. (0x1.bb997ap-5 +. z *. (0x1.553dp-6 +. z *. (0x1.88a09p-7 +. z *.
  (-0x1.5aa098p-10 +. z *. (0x1.4b1d4p-8))))))

(** (asin x - x) / x^3, given z = x^2, for z in [0, 0.25]. It adds an error of 2^-27.6. *)
let[@sarek.module] asin_tail32 (z : float32) =
  0x1.5555c8p-3 +. z *. (0x1.3301e6p-4 +. z *. (0x1.747e32p-5 +. z *. (0x1.8c292p-6 +. z *. (0x1.596c66p-5))))

(** (atan x - x) / x^3, given z = x^2, for z in [0, 1]. It adds an error of 2^-25.8. *)
let[@sarek.module] atan_tail32 (z : float32) =
  -0x1.5554dcp-2 +. z *. (0x1.9978f4p-3 +. z *. (-0x1.230ae2p-3 +. z *. (0x1.b4e154p-4 +. z *. (-0x1.355708p-4 +. z *.
  (0x1.61fe8ap-5 +. z *. (-0x1.0c2cdep-6 +. z *. (0x1.7ed3acp-9)))))))

(** (sinh x - x) / x^3, given z = x^2, for z in [0, 1]. It adds an error of 2^-34.2. *)
let[@sarek.module] sinh_tail32 (z : float32) =
  0x1.555556p-3 +. z *. (0x1.111134p-7 +. z *. (0x1.9ffe92p-13 +. z *. (0x1.7a15b2p-19)))

(** erf x / x - 1, given z = x^2, for z in [0, 1]. It adds an error of 2^-24.6. *)
let[@sarek.module] erf_near32 (z : float32) =
  0x1.06eba2p-3 +. z *. (-0x1.812674p-2 +. z *. (0x1.ce0944p-4 +. z *. (-0x1.b5a36p-6 +. z *. (0x1.4246ep-8 +. z *.
  (-0x1.273fd6p-11)))))

(** log (1 - erf (1 + z)), for z in [0, 5]. It adds an error of 2^-29.9. *)
let[@sarek.module] erf_far32 (z : float32) =
  -0x1.d97fcp0 +. z *. (-0x1.51c9aap1 +. z *. (-0x1.afad36p-1 +. z *. (-0x1.53f932p-5 +. z *. (0x1.441a62p-7 +. z *.
  (-0x1.deb52p-10 +. z *. (0x1.8527c8p-13))))))

(** The p / t of erfc_with, given z = t - 1/2, for z in [-0.5, 0.403]. It adds an error of 2^-25.3. *)
let[@sarek.module] erfc_tail32 (z : float32) =
  0x1.03148cp-1 +. z *. (-0x1.8df4c4p0 +. z *. (0x1.5d403p1 +. z *. (-0x1.b0ff28p1 +. z *. (0x1.798658p1 +. z *.
  (-0x1.866508p0 +. z *. (-0x1.46a5d2p-9 +. z *. (0x1.3ee8a2p-1 +. z *. (-0x1.b5631p-3 +. z *. (-0x1.705242p-3)))))))))

(** A first guess at z^(-1/3), for z in [0.5, 4]. It adds an error of 2^-9.6. *)
let[@sarek.module] inverse_cbrt32 (z : float32) =
  0x1.e49946p0 +. z *. (-0x1.ec25dp0 +. z *. (0x1.b02d74p0 +. z *. (-0x1.c64cd2p-1 +. z *. (0x1.11624cp-2 +. z *.
  (-0x1.5af4f2p-5 +. z *. (0x1.6748ep-9))))))

(** Floats whose sum is log 2. *)
let[@sarek.module] ln2_parts64 () : float64 * float64 =
  (0x1.62e42fefa38p-1, 0x1.ef35793c7673p-45)

(** Floats whose sum is log10 2. *)
let[@sarek.module] log10_2_parts64 () : float64 * float64 =
  (0x1.34413509f78p-2, 0x1.fef311f12b358p-46)

(** Floats whose sum is pi / 2. *)
let[@sarek.module] half_pi_parts64 () : float64 * float64 * float64 =
  (0x1.921fb54442d18p0, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110)

(** Piece i of the binary digits of 2 / pi, which is the sum of each piece times 2^(-51 i). *)
let[@sarek.module] two_over_pi64 (i : int32) : float64 =
  match i with | 0 -> 0x1.45f306dc9c88p-1 | 1 -> 0x1.529fc2757d1f4p-1 | 2 -> 0x1.34ddc0db62958p-2
  | 3 -> 0x1.93c439041fe5p-3 | 4 -> 0x1.63abdebbc56p-4 | 5 -> 0x1.b7246e3a424dcp-1 | 6 -> 0x1.2e006492eea08p-2
  | 7 -> 0x1.d1921cfe1debp-3 | 8 -> 0x1.cb129a73ee88p-4 | 9 -> 0x1.1afa975da242p-4 | 10 -> 0x1.d338e04d68bep-3
  | 11 -> 0x1.f904e64758e6p-1 | 12 -> 0x1.a99cfa4e422fp-3 | 13 -> 0x1.8bbdf9283b1fcp-1 | 14 -> 0x1.c4bffef02cc04p-1
  | 15 -> 0x1.fbcbc462d6828p-1 | 16 -> 0x1.b47db4d9fb3c8p-2 | 17 -> 0x1.f2c26dd3d18fp-3 | 18 -> 0x1.b34f2ff516ba8p-1
  | 19 -> 0x1.3dd63f5f2f8b8p-2 | 20 -> 0x1.67a0e73ef14a4p-1 | 21 -> 0x1.25d4d7f6bf62p-2 | _ -> 0x1.f8d5d0856033p-2

(** How many pieces two_over_pi64 has, and the ratio of each one's weight to that of the one before. *)
let[@sarek.module] two_over_pi_layout64 () : int32 * float64 =
  (23, 0x1p-51)

(** (exp z - 1 - z) / z^2, for z in [-0.347, 0.347]. It adds an error of 2^-55.6. *)
let[@sarek.module] exp_tail64 (z : float64) =
  0x1.0000000000005p-1 +. z *. (0x1.5555555555539p-3 +. z *. (0x1.55555555522b8p-5 +. z *. (0x1.1111111118f88p-7 +. z *.
  (0x1.6c16c17edb867p-10 +. z *. (0x1.a01a01752223bp-13 +. z *. (0x1.a019a76fd50d7p-16 +. z *.
  (0x1.71de87e79367fp-19 +. z *. (0x1.28a1df5cadd36p-22 +. z *. (0x1.ae6bd9d920e42p-26)))))))))

(** (log (1 + z) - z) / z^2, for z in [-0.293, 0.414]. It adds an error of 2^-56.8. *)
let[@sarek.module] log_tail64 (z : float64) =
  -0x1.0000000000003p-1 +. z *. (0x1.555555555551ep-2 +. z *. (-0x1.fffffffffdcb9p-3 +. z *.
  (0x1.99999999a1181p-3 +. z *. (-0x1.55555556f1971p-3 +. z *. (0x1.249249227a2c6p-3 +. z *.
  (-0x1.fffffef04f527p-4 +. z *. (0x1.c71c71bee2ce3p-4 +. z *. (-0x1.9999c9bdcb32p-4 +. z *.
  (0x1.745d488389bebp-4 +. z *. (-0x1.555069f08c34cp-4 +. z *. (0x1.3b0a8657baf0bp-4 +. z *.
  (-0x1.24dc856674323p-4 +. z *. (0x1.11db0fdb95d83p-4 +. z *. (-0x1.fb7142cb4eb72p-5 +. z *.
  (0x1.cf95dbc8740f8p-5 +. z *. (-0x1.d12759c05918fp-5 +. z *. (0x1.0b7259bfc0b9cp-4 +. z *.
  (-0x1.ec01a29aed0efp-5 +. z *. (0x1.acd1d2572235ap-6)))))))))))))))))))

(** (2 atanh x - 2 x - 2/3 x^3) / x^5, given z = x^2, for z in [0, 0.0294]. It adds an error of 2^-66.3. *)
let[@sarek.module] atanh_tail64 (z : float64) =
  0x1.9999999999b3p-2 +. z *. (0x1.2492492457da7p-2 +. z *. (0x1.c71c722d5f0fdp-3 +. z *. (0x1.745ce9e60de4p-3 +. z *.
  (0x1.3b1eeb87e2bb6p-3 +. z *. (0x1.0f7ff607d9dcep-3 +. z *. (0x1.0e42351dcea8dp-3))))))

(** (sin x - x) / x^3, given z = x^2, for z in [0, 0.688]. It adds an error of 2^-56.8. *)
let[@sarek.module] sin_tail64 (z : float64) =
  -0x1.555555555553cp-3 +. z *. (0x1.111111110e56bp-7 +. z *. (-0x1.a01a0199bcdf6p-13 +. z *.
  (0x1.71de337ec01a1p-19 +. z *. (-0x1.ae5ce5281b153p-26 +. z *. (0x1.5d266d6a25e7dp-33)))))

(** (cos x - 1) / x^2, given z = x^2, for z in [0, 0.688]. It adds an error of 2^-63.2. *)
let[@sarek.module] cos_tail64 (z : float64) =
  -0x1p-1 +. z *. (0x1.555555555551ep-5 +. z *. (-0x1.6c16c16c117d9p-10 +. z *. (0x1.a01a019871116p-16 +. z *.
  (-0x1.27e4f57c04261p-22 +. z *. (0x1.1ee868278575dp-29 +. z *. (-0x1.8efa7b1c4c495p-37))))))

(** (tan x - x) / x^3, given z = x^2, for z in [0, 0.688]. It adds an error of 2^-57.1. *)
let[@sarek.module] tan_tail64 (z : float64) =
  0x1.555555555558dp-2 +. z *. (0x1.111111110d011p-3 +. z *. (0x1.ba1ba1bd6e05dp-5 +. z *. (0x1.664f47d2eadb5p-6 +. z *.
  (0x1.226e4af5faacfp-7 +. z *. (0x1.d6d05fdba1c2ap-9 +. z *. (0x1.7dd37a3b1669ap-10 +. z *.
  (0x1.337c815f9b2e2p-11 +. z *. (0x1.08009f129763dp-12 +. z *. (0x1.0d0b0d714653cp-14 +. z *.
  (0x1.a6625b97bc1d6p-14 +. z *. (-0x1.13e8079c597e5p-14 +. z *. (0x1.515fa14b70a15p-14 +. z *.
  (-0x1.4918cfd876345p-15 +. z *. (0x1.b2f254cbe9d83p-17))))))))))))))

(** (asin x - x) / x^3, given z = x^2, for z in [0, 0.25]. It adds an error of 2^-55.9. *)
let[@sarek.module] asin_tail64 (z : float64) =
  0x1.555555555539p-3 +. z *. (0x1.333333336e7cdp-4 +. z *. (0x1.6db6db427c427p-5 +. z *. (0x1.f1c72c388338bp-6 +. z *.
  (0x1.6e89f44887588p-6 +. z *. (0x1.1c6be147b2a7p-6 +. z *. (0x1.c6fdc70c45311p-7 +. z *. (0x1.8ec2e351ad2b7p-7 +. z *.
  (0x1.abcff35b561ep-8 +. z *. (0x1.3ff467f1f8fep-6 +. z *. (-0x1.09d2f00352e05p-6 +. z *.
  (0x1.056d660dae974p-5)))))))))))

(** (atan x - x) / x^3, given z = x^2, for z in [0, 1]. It adds an error of 2^-55.0. *)
let[@sarek.module] atan_tail64 (z : float64) =
  -0x1.555555555544cp-2 +. z *. (0x1.99999999840b6p-3 +. z *. (-0x1.2492491fa13ccp-3 +. z *.
  (0x1.c71c709df81c1p-4 +. z *. (-0x1.745d022f60f65p-4 +. z *. (0x1.3b12b2db4947cp-4 +. z *.
  (-0x1.11089cb3c38e4p-4 +. z *. (0x1.e178149a4b53p-5 +. z *. (-0x1.ad32b22a6a88ap-5 +. z *.
  (0x1.7ee3e32e1bf85p-5 +. z *. (-0x1.4f45009c1d7bbp-5 +. z *. (0x1.1715b0184625dp-5 +. z *.
  (-0x1.a726593ee59e6p-6 +. z *. (0x1.162c0bb440ea9p-6 +. z *. (-0x1.2cf74a6c90e86p-7 +. z *.
  (0x1.f96cd05a1a8ecp-9 +. z *. (-0x1.312a7d700b20fp-10 +. z *. (0x1.d3bbdebb86d7ep-13 +. z *.
  (-0x1.53e6bbcb562d9p-16))))))))))))))))))

(** (sinh x - x) / x^3, given z = x^2, for z in [0, 1]. It adds an error of 2^-63.3. *)
let[@sarek.module] sinh_tail64 (z : float64) =
  0x1.5555555555556p-3 +. z *. (0x1.11111111110a6p-7 +. z *. (0x1.a01a01a0289a1p-13 +. z *.
  (0x1.71de3a465af08p-19 +. z *. (0x1.ae64671b3c5f2p-26 +. z *. (0x1.611a56104e4fep-33 +. z *.
  (0x1.b4c75e860f2fp-41))))))

(** erf x / x - 1, given z = x^2, for z in [0, 1]. It adds an error of 2^-56.9. *)
let[@sarek.module] erf_near64 (z : float64) =
  0x1.06eba8214db68p-3 +. z *. (-0x1.812746b0379bdp-2 +. z *. (0x1.ce2f21a040d16p-4 +. z *.
  (-0x1.b82ce311fa946p-6 +. z *. (0x1.565bccf92b4c7p-8 +. z *. (-0x1.c02db03ddcb21p-11 +. z *.
  (0x1.f9a2baa99b6c7p-14 +. z *. (-0x1.f4ca4d79c9d9ap-17 +. z *. (0x1.b97fd44b79927p-20 +. z *.
  (-0x1.5c0729df7d6ebp-23 +. z *. (0x1.d71b24b5739a4p-27 +. z *. (-0x1.abae8d20044f3p-31)))))))))))

(** log (1 - erf (1 + z)), for z in [0, 5]. It adds an error of 2^-54.9. *)
let[@sarek.module] erf_far64 (z : float64) =
  -0x1.d97fbf27aa2a2p0 +. z *. (-0x1.51c9b0006c1a9p1 +. z *. (-0x1.afabc11a310d4p-1 +. z *.
  (-0x1.5477f091bc1d9p-5 +. z *. (0x1.48c9d227eb6dfp-7 +. z *. (-0x1.033f37e85e17bp-9 +. z *.
  (0x1.f1a791710a954p-13 +. z *. (0x1.b9ef17ac0fa82p-16 +. z *. (-0x1.c9ca7925941bfp-16 +. z *.
  (0x1.489ea7dca9e05p-17 +. z *. (-0x1.2ed66d092ea23p-19 +. z *. (0x1.3f4eb89ee0ce2p-22 +. z *.
  (0x1.0c387e5505a3ep-27 +. z *. (-0x1.db16c6ae9437dp-27 +. z *. (0x1.b77af0bced132p-29 +. z *.
  (-0x1.8e92d207449efp-32 +. z *. (0x1.320cdd019c102p-36))))))))))))))))

(** The p / t of erfc_with, given z = t - 1/2, for z in [-0.5, 0.403]. It adds an error of 2^-57.1. *)
let[@sarek.module] erfc_tail64 (z : float64) =
  0x1.03148b5f9261dp-1 +. z *. (-0x1.8df4cdbd61a94p0 +. z *. (0x1.5d40a2324c5bcp1 +. z *. (-0x1.b0fdddbee4757p1 +. z *.
  (0x1.79703b43818a4p1 +. z *. (-0x1.86984b2e11a8bp0 +. z *. (0x1.238721936a304p-7 +. z *. (0x1.426c151d935cfp-1 +. z *.
  (-0x1.2b7898d9a3b6cp-2 +. z *. (-0x1.b58ad14f2729ep-3 +. z *. (0x1.b202f275101aap-3 +. z *.
  (0x1.6ac30e245667p-4 +. z *. (-0x1.17b5c6d53e2d2p-3 +. z *. (-0x1.cbd48e4783213p-5 +. z *.
  (0x1.69653071c9477p-4 +. z *. (0x1.9f1e86dd0a3c7p-5 +. z *. (-0x1.bc7476f31b0dfp-5 +. z *.
  (-0x1.9b5bc6971c0ebp-5 +. z *. (0x1.a4f692f5e1767p-6 +. z *. (0x1.5fc0f64026c39p-5 +. z *.
  (-0x1.be9a99b45430ep-10 +. z *. (-0x1.68c4098dd8c5bp-6 +. z *. (-0x1.0299fef03a181p-7))))))))))))))))))))))

(** A first guess at z^(-1/3), for z in [0.5, 4]. It adds an error of 2^-9.6. *)
let[@sarek.module] inverse_cbrt64 (z : float64) =
  0x1.e499451c574c8p0 +. z *. (-0x1.ec25d044d0d24p0 +. z *. (0x1.b02d73246a409p0 +. z *. (-0x1.c64cd1a0c0234p-1 +. z *.
  (0x1.11624c0fa80cp-2 +. z *. (-0x1.5af4f10e1d963p-5 +. z *. (0x1.6748e0affca97p-9))))))
