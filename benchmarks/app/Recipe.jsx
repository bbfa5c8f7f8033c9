import { Checkbox, LinearProgress, List, ListItem, ListItemText, Rating, Slider, Typography } from "@mui/material";
import { useParams } from "react-router";
import Tiles from "./Tiles.jsx";
import { useData } from "./data.js";

export default function Recipe() {
  const { number } = useParams();
  const recipe = useData(`/api/recipe/${number}`);
  const similar = useData(recipe && `/api/tiles/recipe/${number}`);
  if (!recipe) return <LinearProgress />;
  return (
    <>
      <Typography variant="h3" component="h1">{recipe.name}</Typography>
      <Rating value={recipe.stars} readOnly />
      <Slider defaultValue={4} min={1} max={8} marks aria-label="Servings" />
      <List dense>
        {recipe.ingredients.map((name) => <ListItem key={name}><Checkbox /><ListItemText primary={name} /></ListItem>)}
      </List>
      <Typography>{recipe.method}</Typography>
      <Tiles tiles={similar} />
    </>
  );
}
