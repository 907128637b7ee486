// The cheap rival: a few keywords for each team.
const KEYWORDS = {
  account: /account|password|log ?in|sign/i,
  billing: /charge|invoice|pay|bill|price/i,
  returns: /return|exchange|broken|size|replace/i,
  shipping: /deliver|parcel|package|ship|track/i,
  technical: /app|error|crash|site|load/i,
};

export default function decide({ input }) {
  const weights = Object.entries(KEYWORDS).map(([team, keywords]) => [team, keywords.test(input) ? 30 : 1]);
  const total = weights.reduce((sum, [, weight]) => sum + weight, 0);
  return Object.fromEntries(weights.map(([team, weight]) => [team, weight / total]));
}
