// The RAM behind a TwoPortBanks, and the one that `make rtl` counts for a stage that it leaves out.
// A word appears in the cycle after its address. As in kernels/hls/memories.hpp, a RAM that fills an
// UltraRAM goes there. Any other that is deeper than a LUT is block RAM.
module ram #(BITS = 64, DEPTH = 2) (
    input clock,
    input write, input [31:0] write_at, input [BITS-1:0] d,
    input read, input [31:0] read_at, output [BITS-1:0] q
);
  localparam ADDRESS = DEPTH > 1 ? $clog2(DEPTH) : 1;
  (* ram_style = BITS * DEPTH >= 288 * 1024 ? "huge" : DEPTH > 64 ? "block" : "auto" *)
  reg [BITS-1:0] words[0:DEPTH-1];
  always @(posedge clock) if (write) words[write_at[ADDRESS-1:0]] <= d;

  // One made of LUTs shows a word that is written as it is read, which the shortest DelayLines need.
  generate
    if (DEPTH <= 64) begin
      reg [ADDRESS-1:0] at;
      always @(posedge clock) if (read) at <= read_at[ADDRESS-1:0];
      assign q = words[at];
    end else begin
      reg [BITS-1:0] word;
      always @(posedge clock) if (read) word <= words[read_at[ADDRESS-1:0]];
      assign q = word;
    end
  endgenerate
endmodule
