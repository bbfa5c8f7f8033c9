import { Typography } from "@mui/material";
import { useLocation } from "react-router";
import Tiles from "./Tiles.jsx";
import { useData } from "./data.js";

export default function Index() {
  const index = useData(`/api/tiles${useLocation().pathname}`);
  return (
    <>
      <Typography variant="h3" component="h1">{index?.length === 0 ? "Nothing here" : "Recipes"}</Typography>
      <Tiles tiles={index} />
    </>
  );
}
