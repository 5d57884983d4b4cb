(* A section's `run` takes the workload's arguments and fills the last one. *)
let blocks n size = (n + size - 1) / size
let wrap i n = if i < 0 then i + n else if i >= n then i - n else i

let[@sarek.module] collide (cx, cy, opposite, weight) w h (omega : float32) solid src dst =
  let x = global_idx_x and y = global_idx_y in
  if x < w && y < h then begin
    let f = create_array 9 Local in
    let rho = ref 0.0 and mx = ref 0.0 and my = ref 0.0 in
    for q = 0 to 8 do
      f.(q) <- src.((q * h + wrap (y - cy.(q)) h) * w + wrap (x - cx.(q)) w);
      rho := !rho +. f.(q);
      mx := !mx +. float cx.(q) *. f.(q);
      my := !my +. float cy.(q) *. f.(q)
    done;
    let ux = !mx /. !rho and uy = !my /. !rho and is_solid = solid.(y * w + x) <> 0 in
    let base = 1.0 -. 1.5 *. (ux *. ux +. uy *. uy) in
    for q = 0 to 8 do
      let cu = 3.0 *. (float cx.(q) *. ux +. float cy.(q) *. uy) in
      let balance = weight.(q) *. !rho *. (base +. cu +. 0.5 *. cu *. cu) in
      dst.((q * h + y) * w + x) <- (if is_solid then f.(opposite.(q)) else f.(q) +. omega *. (balance -. f.(q)))
    done
  end

let[@sarek.module] encipher box (words : int32 vector) out =
  let word = ref words.(global_idx_x) in
  for round = 1 to 8 do
    let byte k = box.((!word lsr (8 * k)) land 255) lsl (8 * ((k + 1) land 3)) in
    let mixed = byte 0 lor byte 1 lor byte 2 lor byte 3 in
    word := (mixed lxor (mixed lsr 3)) + round
  done;
  out.(global_idx_x) <- !word

(* == literal_lbm *)
let%kernel lbm w h omega solid src dst =
  let cx = [| 0; 1; 0; -1; 0; 1; -1; -1; 1 |] and cy = [| 0; 0; 1; 0; -1; 1; 1; -1; -1 |] in
  let opposite = [| 0; 3; 4; 1; 2; 7; 8; 5; 6 |] and near = 1. /. 9. and far = 1. /. 36. in
  let weight = [| 4. /. 9.; near; near; near; near; far; far; far; far |] in
  collide (cx, cy, opposite, weight) w h omega solid src dst
let run w h omega solid src dst = lbm ~grid:(blocks w 32, blocks h 8) ~block:(32, 8) w h omega solid src dst

(* == captured_lbm *)
let cx = [| 0; 1; 0; -1; 0; 1; -1; -1; 1 |] and cy = [| 0; 0; 1; 0; -1; 1; 1; -1; -1 |]
let opposite = [| 0; 3; 4; 1; 2; 7; 8; 5; 6 |]
let weight = Array.init 9 (fun q -> if q = 0 then 4. /. 9. else if q < 5 then 1. /. 9. else 1. /. 36.)
let%kernel lbm w h omega solid src dst = collide (cx, cy, opposite, weight) w h omega solid src dst
let run w h omega solid src dst = lbm ~grid:(blocks w 32, blocks h 8) ~block:(32, 8) w h omega solid src dst

(* == literal_sbox *)
let%kernel sbox words out =
  let box =
    [| 99; 102; 109; 120; 135; 154; 177; 204; 235; 14; 53; 96; 143; 194; 249; 52; 115; 182; 253; 72; 151; 234; 65;
       156; 251; 94; 197; 48; 159; 18; 137; 4; 131; 6; 141; 24; 167; 58; 209; 108; 11; 174; 85; 0; 175; 98; 25; 212;
       147; 86; 29; 232; 183; 138; 97; 60; 27; 254; 229; 208; 191; 178; 169; 164; 163; 166; 173; 184; 199; 218; 241;
       12; 43; 78; 117; 160; 207; 2; 57; 116; 179; 246; 61; 136; 215; 42; 129; 220; 59; 158; 5; 112; 223; 82; 201; 68;
       195; 70; 205; 88; 231; 122; 17; 172; 75; 238; 149; 64; 239; 162; 89; 20; 211; 150; 93; 40; 247; 202; 161; 124;
       91; 62; 37; 16; 255; 242; 233; 228; 227; 230; 237; 248; 7; 26; 49; 76; 107; 142; 181; 224; 15; 66; 121; 180;
       243; 54; 125; 200; 23; 106; 193; 28; 123; 222; 69; 176; 31; 146; 9; 132; 3; 134; 13; 152; 39; 186; 81; 236;
       139; 46; 213; 128; 47; 226; 153; 84; 19; 214; 157; 104; 55; 10; 225; 188; 155; 126; 101; 80; 63; 50; 41; 36;
       35; 38; 45; 56; 71; 90; 113; 140; 171; 206; 245; 32; 79; 130; 185; 244; 51; 118; 189; 8; 87; 170; 1; 92; 187;
       30; 133; 240; 95; 210; 73; 196; 67; 198; 77; 216; 103; 250; 145; 44; 203; 110; 21; 192; 111; 34; 217; 148; 83;
       22; 221; 168; 119; 74; 33; 252; 219; 190; 165; 144; 127; 114; 105; 100 |]
  in
  encipher box words out
let run n words out = sbox ~threads:n words out

(* == captured_sbox *)
let box = Array.init 256 (fun i -> (i * (2 * i + 1) + 99) land 255)
let%kernel sbox words out = encipher box words out
let run n words out = sbox ~threads:n words out
