module "b" {
  source = "./m"
  count = 1
}
module "n" {
  source = "./m"
  for_each = toset(["p", "q", "r"])
}
moved {
  from = module.a
  to = module.b[0]
}
moved {
  from = module.n[0]
  to = module.n["p"]
}
moved {
  from = module.n[1]
  to = module.n["q"]
}
moved {
  from = terraform_data.loose
  to = module.n["r"].terraform_data.z
}
