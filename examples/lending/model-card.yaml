name: loan-repayment
use_case: credit scoring
intended_use: Ranks applications for personal loans. A credit officer reviews every refusal.
training_data_source: training.csv, which generate.js makes up
legal_basis: Steps taken at the applicant's request before a contract
dpia_completed: true
explainability_method: The coefficients of a logistic model, given as reasons with each refusal
