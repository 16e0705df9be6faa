extends: search.yaml
targets: { policy: values, outcomeShare: 0.5, innerVisits: 6 }
training: { reuse: 2 }
