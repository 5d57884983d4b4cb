let n = 100_000;;
let first f = (Parallel.init Float64 1 f).(0);;
first (fun _ -> float (n * n));;
first (fun _ -> float (1 lsl 40));;
first (fun _ -> float 0xFFFFFFFF);;
first (fun _ -> let cells = n * n * 3 in float_of_int (cells / 2));;
first (fun _ -> Int64.to_float (Int64.of_int (n * 50_000)));;
first (fun i -> float (2 * (n * n - i)));;
let square m = first (fun _ -> float (m * m));;
square 1000;;
square 70_000;;
let guarded m = first (fun _ -> if m < 40_000 then float (m * m) else float m *. float m);;
guarded 70_000;;
let hash x = let h = x * 0x9E3779B1 in (h lxor (h lsr 16)) * 0x85EBCA6B;;
first (fun i -> float (hash (i + 7) lsr 8)) = first (fun _ -> float (hash 7 lsr 8));;
first (fun _ -> float ((n * n) land 0xFFFF));;
first (fun _ -> Int32.to_float (Int32.mul 100_000l 100_000l));;
first (fun _ -> Int32.to_float (Int32.of_int (n * n)));;
(Parallel.init Int64 1 (fun _ -> Int64.of_int32 0xFFFFFFFF)).(0);;
first (fun i -> Rand.uniform 0xDEADBEEF i) = Rand.uniform 0xDEADBEEF 0;;
first (fun _ -> float 10_000_000_001);;

(* Through refs and branches. *)
first (fun _ -> let r = ref n in r := !r * n * 2; float !r);;
first (fun i -> let r = ref 0 in for j = 0 to i do if j = 0 then r := n * n * 3 done; float !r);;
first (fun i -> float (if i = 0 then n * n * 4 else 1));;
first (fun i -> float (match i with 2 -> 0 | 1 -> 0 | _ -> 65536 * 65536 * 2));;
first (fun _ -> if n > 0 then float (n * n * 5) else 0.0);;
first (fun _ -> float (n * (1 lsl 32)));;
first (fun i -> let r = ref (n * n) in r := i + 1; float !r);;
let chosen m = first (fun i -> let r = ref 2 in if i = 0 && m < 40_000 then r := m * m; float !r);;
chosen 70_000, chosen 3;;
first (fun _ -> float (if n < 40_000 then n * n else 7));;
first (fun _ -> let s = ref 42 in s := !s * 1664525 + 1013904223; s := !s * 1664525; float (!s lsr 24));;
first (fun i -> let h = ref 0x811C9DC5 in for j = 0 to i do h := !h + j done; float !h);;
first (fun i -> float (max i (n * n * 6)));;
let pairs length = let v = Vector.create UInt8 length in first (fun _ -> float (Vector.length v * Vector.dim v 0));;
pairs 300;;
pairs 90_000;;

(* The limits of an int, which may still stand for "none yet". *)
first (fun _ -> float max_int);;
first (fun i -> float (min_int + i));;
first (fun i -> let best = ref (max_int / 2) in for j = 3 to 5 do best := min !best (i + j) done; float !best);;
first (fun _ -> float (Int32.to_int Int32.max_int));;

(* stdout {|
val n : int = 100000
val first : ('a -> 'b) -> float = <fun>
val square : int -> float = <fun>
- : float = 1000000.
val guarded : int -> float = <fun>
- : float = 4900000000.
val hash : int -> int = <fun>
- : bool = true
- : float = 58368.
- : float = 1410065408.
- : float = 1410065408.
- : int64 = -1L
- : bool = true
- : float = 10000000001.
- : float = 1.
val chosen : int -> float = <fun>
- : float * float = (2., 9.)
- : float = 7.
- : float = 218.
- : float = -2128831035.
val pairs : int -> float = <fun>
- : float = 90000.
- : float = 3.
- : float = 2147483647.
|} *)
(* error {|
this is 10000000000 on the host, but wraps to 1410065408 in a kernel, where an int has 32 bits
this is 1099511627776 on the host
this is 4294967295 on the host, but wraps to -1
this is 15000000000 on the host
this is 5000000000 on the host
a part of this is 10000000000 on the host
this is 4900000000 on the host
this is 20000000000 on the host
this is 30000000000 on the host
this is 40000000000 on the host
this is 8589934592 on the host
this is 50000000000 on the host
this is 429496729600000 on the host
this is 60000000000 on the host
this is 8100000000 on the host
this is 4611686018427387903 on the host, but is 2147483647 in a kernel
this is -4611686018427387904 on the host
|} *)
