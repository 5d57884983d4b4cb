(* Sarek's functions of Vector. Those that take a function run it on the host; Parallel has the same for devices. *)

type nonrec 'a kind = 'a kind

(* The checker puts this in place of blit where a call has labels. *)
let labelled_blit ~src ~src_off ~dst ~dst_off ~len = blit src src_off dst dst_off len [@@private]

(** The same as get: the index is still checked. *)
let unsafe_get (v : 'a vector) (i : int) = v.(i)

(** The same as set: the index is still checked. *)
let unsafe_set (v : 'a vector) (i : int) x = v.(i) <- x

(** A new flat vector of that kind, whose elements are f i v.(i), computed on the host. *)
let mapi f (kind : 'b kind) (v : 'a vector) : 'b vector = init kind (length v) (fun i -> f i v.(i))

(** A new flat vector of that kind, whose elements are f v.(i), computed on the host. Parallel.map uses a device. *)
let map f kind v = mapi (fun _ x -> f x) kind v

(** Replaces each element x by f x, on the host. *)
let map_inplace f (v : 'a vector) = tabulate v (fun i -> f v.(i))
