view-budget: "1200"
allow: network,file
