export const products = [
  {
    id: "ridge-boot", shelf: "boots", name: "Ridge boot", price: 210, isNew: true,
    story: "One piece of leather on a stitched sole, stiff enough for scree. Any cobbler can resole it.",
  },
  {
    id: "towpath-shoe", shelf: "boots", name: "Towpath shoe", price: 130,
    story: "Low, soft and quick to dry, for flat miles that end at a pub. It needs no breaking in.",
  },
  {
    id: "day-pack", shelf: "packs", name: "Day pack", price: 75, isNew: true,
    story: "Eighteen litres of waxed canvas hold a coat, a flask and lunch. There is no zip to break.",
  },
  {
    id: "long-haul-pack", shelf: "packs", name: "Long haul pack", price: 190,
    story: "Sixty litres on an ash frame that puts the weight on your hips. Each strap comes off for mending.",
  },
  {
    id: "solo-tent", shelf: "tents", name: "Solo tent", price: 260, isNew: true,
    story: "One pole, six pegs and just under a kilo. The porch has room for boots and a stove.",
  },
  {
    id: "storm-tent", shelf: "tents", name: "Storm tent", price: 480,
    story: "Four crossing poles keep it quiet in a gale. It sleeps two people, or three good friends.",
  },
];
